from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.definitions import guidance
from tests.executions.outcomes.helpers import count

SCRIPT = "<script>console.error(1)</script><img src=x onerror=console.error(2)>"


def test_a_skill_is_switched_off_in_place_and_found_by_search(api, tab):
    api.publish("refunds", guidance("refund", name=SCRIPT))
    api.publish("shipping", guidance("ship", name="Shipping"))
    api.say("refund")
    count()
    tab.goto(SUPPORT)
    tab.get_by_role("switch", name=SCRIPT).click()
    row = tab.get_by_role("row").filter(has_text=SCRIPT)
    expect(row).to_contain_text("Disabled")
    expect(row.locator("[data-use-of]")).to_have_text("1")
    assert api.say("refund")["abstain"]
    tab.get_by_label("Search skills").fill("ship")
    expect(tab.get_by_role("switch")).to_have_count(1)


def test_the_api_browser_works_under_the_content_security_policy(new_tab):
    tab = new_tab()
    tab.goto("/api/docs/")
    expect(tab.get_by_text("One turn.").or_(tab.get_by_text("/messages/")).first).to_be_visible()

import re

from playwright.sync_api import expect

from skills.models import ApiKey, Skill
from tests.admin_client import ACME, SUPPORT
from tests.definitions import guidance

# What a double click does when the server is quicker than the hand: two requests, one page.
SEND_FIRST = """async form => {
    const body = new URLSearchParams(new FormData(form));
    return (await fetch(form.action, { method: "POST", body })).text();
}"""


def test_the_second_click_shows_the_one_new_key(tab):
    tab.goto(f"{ACME}keys/")
    tab.get_by_label("Name").fill("Website")
    lost_page = tab.locator("form.card").evaluate(SEND_FIRST)
    tab.get_by_role("button", name="Create key").click()
    expect(tab.locator(".shown-once")).to_contain_text(re.search(r"se_[\w-]{48}", lost_page)[0])
    assert ApiKey.across_organizations.count() == 1


def test_a_double_click_on_duplicate_makes_one_copy(tab, api):
    api.publish("refunds", guidance("refund"))
    tab.goto(SUPPORT)
    tab.get_by_label("Actions for Guidance").click()
    tab.get_by_role("button", name="Duplicate").dblclick()
    expect(tab.get_by_text("This is the copy.")).to_have_count(1)
    assert Skill.across_organizations.count() == 2

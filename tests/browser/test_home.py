import pytest
from playwright.sync_api import expect

from tests.admin_client import ACME
from tests.browser.conftest import serious_accessibility_faults
from tests.definitions import ask, flow
from tests.executions.outcomes.helpers import count


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_day_leads_to_its_transcript_on_a_phone(new_tab, owner, api, scheme):
    api.ok("post", "../../specialists/", {"slug": "new"})
    api.publish("order", flow("order", ask("number")))
    api.say("my order"), api.say("talk to a human")
    count()
    tab = new_tab(owner, viewport={"width": 360, "height": 740}, color_scheme=scheme)
    tab.goto(f"{ACME}?days=90")
    expect(tab.get_by_text("Put it on a site")).to_be_visible()
    for link in ("Handed over: 1. Published: order version 1.", "t"):
        assert serious_accessibility_faults(tab) == []
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        tab.get_by_role("link", name=link, exact=link == "t").click()
        tab.wait_for_load_state()
    expect(tab.get_by_text("talk to a human").first).to_be_visible()

"""A specialist's settings, opened earlier and saved later."""

from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.editing import box, item, press

SETTINGS = f"{SUPPORT}settings/"


def test_both_peoples_additions_are_kept(tab, api, failed_requests):
    for name in ("mine", "theirs"):
        api.ok("post", "../../tools/", {"name": name, "url": "https://tools.example.com/"})
    api.configure(cancel_phrases=["stop"], escalation_rules=[{"keywords": ["human"]}])
    tab.goto(SETTINGS)
    api.configure(
        tools=["theirs"],
        cancel_phrases=["stop", "halt"],
        escalation_rules=[{"keywords": ["lawyer"]}, {"keywords": ["human", "person"]}],
        phrases={"apology": "Sorry."},
        persona="Theirs.",
    )
    tab.get_by_role("checkbox", name="mine").check()
    box(tab, "Phrases that cancel a flow").fill("enough")
    box(item(tab, "Rule 1"), "Keywords").fill("agent")
    press(tab, "Add rule")
    tab.keyboard.type("fraud")
    box(tab, "The customer cancelled").fill("Fine.")
    box(tab, "Persona").fill("Mine.")
    press(tab, "Save settings")
    expect(tab.locator("#conflict legend")).to_have_text("Persona")
    assert api.ok("get", "")["tools"] == ["theirs"]
    tab.get_by_role("radio", name="Both").check()
    press(tab, "Keep these and save")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()

    now = api.ok("get", "")
    assert (now["tools"], now["persona"]) == (["theirs", "mine"], "Mine. Theirs.")
    assert now["cancel_phrases"] == ["stop", "halt", "enough"]
    assert now["phrases"] == {"apology": {"en": "Sorry."}, "cancelled": {"en": "Fine."}}
    keywords = [rule["keywords"] for rule in now["escalation_rules"]]
    assert keywords == [["lawyer"], ["human", "person", "agent"], ["fraud"]]


def test_a_country_and_zone_that_are_not_set_stay_so(tab, api):
    api.configure(region=None, time_zone=None)
    tab.goto(SETTINGS)
    for label in ("Country", "Time zone"):
        expect(box(tab, label).locator(":checked")).to_have_text("Not set")
    box(tab, "Country").select_option("AE")
    press(tab, "Save settings")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    now = api.ok("get", "")
    assert (now["region"], now["time_zone"]) == ("AE", None)

    box(tab, "Follow-up messages").fill("many")
    press(tab, "Save settings")
    expect(tab.locator("#form .error")).to_be_visible()
    expect(tab.get_by_text("The settings are saved.")).to_have_count(0)

from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import box, press


def test_a_channel_is_added_given_a_secret_and_deleted_on_a_phone(new_tab, owner, api):
    tab = new_tab(owner, viewport={"width": 360, "height": 740})
    tab.on("dialog", lambda question: question.accept())

    def is_sound():
        overflows = tab.evaluate("document.documentElement.scrollWidth > innerWidth")
        return (overflows, serious_accessibility_faults(tab)) == (False, [])

    tab.goto(f"{SUPPORT}channels/")
    tab.get_by_role("link", name="Web chat").click()
    tab.get_by_label("Sites that may show the chat").fill("shop.example")
    press(tab, "Add channel")
    press(tab, "Make an identity secret")
    expect(tab.locator(".shown-once code")).not_to_be_empty()
    assert is_sound()
    press(tab, "Remove it")
    expect(tab.get_by_text("every visitor is anonymous")).to_be_visible()
    press(tab, "Delete")
    expect(tab.get_by_text("No channels yet")).to_be_visible()

    api.ok("post", "../../tools/", {"name": "desk", "url": "https://desk.example/"})
    tab.goto(f"{SUPPORT}settings/")
    box(tab, "Tool to call at every hand-over").select_option("desk")
    press(tab, "Save settings")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    assert api.ok("get", "")["hand_over_tool"] == "desk"

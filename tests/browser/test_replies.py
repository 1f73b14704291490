"""Setting up and trying the engine's own replies."""

from playwright.sync_api import expect

from skills.models import Specialist
from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import box, edit, item, press, saved
from tests.definitions import guidance

MARKUP = "<img src=x onerror=alert(1)>"
READY = "Hand over an angry or urgent customer"


def test_the_settings_choose_a_model_and_add_the_ready_rules(tab, api, language_model):
    api.configure(model=None, answered_by="host")
    tab.goto(f"{SUPPORT}settings/")
    box(tab, "Who writes the reply").select_option("engine")
    box(tab, "Language model").select_option("main")
    expect(tab.get_by_role("link", name="Add a model")).to_be_visible()
    press(tab, READY)
    expect(tab.get_by_role("button", name=READY)).to_be_hidden()
    value = box(item(tab, "Rule 3"), "Value")
    expect(value.locator("option")).to_have_text(["Normal", "High", "Something else…"])
    assert serious_accessibility_faults(tab) == []
    press(tab, "Save settings")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    settings = Specialist.across_organizations.get().settings
    assert (settings.answered_by, settings.model) == ("engine", "main")
    for key, value in [("sentiment", "negative"), ("urgency", "high")]:
        assert api.say("well", thread=key, classification={key: value})["action"] == "transfer"


def test_without_a_model_the_editor_asks_for_an_answer(tab, owner, specialist, api):
    api.configure(answered_by="engine")
    edit(tab, owner, specialist, guidance("hours"))
    section = tab.get_by_role("region", name="Guidance")
    expect(section.locator("textarea").first).to_have_accessible_name("Answer for customers")
    assert "No answer" in tab.request.get(SUPPORT).text()
    box(section, "Answer for customers").fill("Nine to five.")
    assert saved(tab)["answer"] == {"en": "Nine to five."}
    assert "No answer" not in tab.request.get(SUPPORT).text()


def test_the_chat_says_that_it_waits_for_the_model(tab, owner, specialist, language_model):
    edit(tab, owner, specialist, guidance("hours"))
    language_model.script(f"Nine. {MARKUP}")
    release = language_model.hold()
    tab.get_by_label("Customer’s message").fill("hours?")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chat-waiting")).to_contain_text("Waiting for the model")
    release.set()
    expect(tab.locator(".bubble.bot")).to_have_text(f"Nine. {MARKUP}")
    expect(tab.locator("#chat-waiting")).to_be_empty()
    tab.get_by_text("to write the reply").click()
    expect(tab.locator(".quote")).to_contain_text("Be helpful.")
    assert serious_accessibility_faults(tab) == []

"""From a test chat to a test that stops a publish."""

from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.definitions import ask, end, flow


def order(prompt):
    return flow("order", ask("number", "done", prompt=prompt), end("done", "Thank you."))


def test_a_saved_chat_stops_a_publish_until_it_is_accepted(tab, api):
    api.publish("orders", order("Which order?"))
    tab.on("dialog", lambda question: question.accept())
    tab.goto(f"{SUPPORT}skills/orders/")
    expect(tab.locator(".diagram-untested")).to_have_count(2)
    assert serious_accessibility_faults(tab) == []
    tab.get_by_role("button", name="Test chat").click()
    for text, reply in (("order أين طلبي <img src=x>", "Which order?"), ("7", "Thank you.")):
        tab.get_by_label("Customer’s message").fill(text)
        tab.keyboard.press("Enter")
        expect(tab.locator("#chat-log .bubble").last).to_have_text(reply)
    tab.get_by_role("button", name="Save as a test").click()
    expect(tab.get_by_text("Saved as the test")).to_be_visible()
    expect(tab.locator(".diagram-untested")).to_have_count(0)

    api.ok("put", "skills/orders/", {"definition": order("Your number?")})
    tab.reload()
    tab.get_by_role("button", name="Publish").click()
    dialog = tab.locator("#dialog")
    dialog.get_by_role("button", name="Publish", exact=True).click()
    expect(dialog.get_by_role("button", name="Publish anyway")).to_be_visible()
    assert serious_accessibility_faults(tab) == []

    dialog.get_by_role("alert").get_by_role("link").click()
    expect(tab.get_by_text("but got “Your number?”")).to_be_visible()
    assert serious_accessibility_faults(tab) == []
    tab.get_by_role("button", name="Accept the new behaviour").click()
    expect(tab.get_by_text("Passes", exact=True)).to_be_visible()

    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{SUPPORT}tests/")
    expect(tab.get_by_text("1 failing")).to_be_visible()
    assert serious_accessibility_faults(tab) == []
    tab.get_by_role("checkbox").check()
    tab.get_by_role("button", name="Run again").click()
    expect(tab.get_by_text("1 passing")).to_be_visible()

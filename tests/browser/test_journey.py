"""A new owner's first hour, with mouse and keyboard alone, against the real server."""

import httpx
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from tests.browser.editing import box, card, press
from tests.factories import PASSWORD
from tests.mock_tool import MockTool
from tests.server import serve


@pytest.fixture
def orders():
    with MockTool() as mock:
        mock.respond = lambda request: {"status": "late" if request.json["number"] == "2" else "ok"}
        yield mock


@pytest.fixture
def server(transactional_db, owner, orders):
    owner.user.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=1)
    owner.user.save()
    with serve(environment={"SKILLENGINE_TOOL_ALLOW": orders.address}) as running:
        yield running


def follow(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def log_in_and_make_a_specialist(tab):
    tab.goto("/")
    tab.get_by_label("Username").fill("owner")
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Log in")
    tab.get_by_label("Name", exact=True).fill("Shop")
    press(tab, "Create specialist")
    expect(tab.get_by_role("heading", name="Or copy a starter")).to_be_visible()


def make_a_tool_and_a_key(tab, orders):
    follow(tab, "Settings")
    tab.get_by_role("link", name="tool").last.click()
    tab.get_by_label("Name", exact=True).fill("orders")
    tab.get_by_label("Shop").check()
    tab.get_by_label("Address").fill(orders.url)
    press(tab, "Add parameter")
    tab.keyboard.type("number")
    press(tab, "Create tool")
    expect(tab.get_by_text("whsec_")).to_be_visible()
    follow(tab, "Settings")
    follow(tab, "API keys")
    tab.get_by_label("Name").fill("Chat backend")
    tab.keyboard.press("Enter")
    return tab.locator(".shown-once code").first.inner_text()


def build_the_flow(tab):
    follow(tab, "Specialists")
    follow(tab, "Add its first skill")
    tab.get_by_text("Lead the customer through fixed steps").click()
    tab.get_by_label("Name", exact=True).fill("Order status")
    press(tab, "Create skill")
    box(tab, "Keywords").press_sequentially("my order\nطلبي\n")
    box(card(tab, 1), "Message").fill("Happy to check.")
    press(tab, "Add step: Question")
    tab.keyboard.type("Which order?")
    box(card(tab, 2), "Save the answer as").fill("number")
    press(tab, "Add step: Tool")
    box(card(tab, 3), "Tool").select_option("orders")
    box(card(tab, 3), "Save the result as").fill("order")
    press(tab, "Add step: Branch")
    tab.keyboard.type("order.status")
    box(card(tab, 4), "Value").fill("late")
    press(tab, "Add step: End")
    tab.keyboard.type("Order {{number}} is on time.")
    press(tab, "Add step: Hand over")
    tab.keyboard.type("It is late. A colleague will help.")
    box(card(tab, 4), "Then go to").select_option(index=6)
    box(card(tab, 4), "Otherwise").select_option(index=5)

    tab.get_by_label("Add language").click()
    press(tab, "Arabic")
    box(card(tab, 1), "Message").fill("يسعدني ذلك.")
    box(card(tab, 2), "Question").fill("ما رقم الطلب؟")
    box(card(tab, 5), "Last message").fill("الطلب {{number}} في موعده.")
    box(card(tab, 6), "Message to the customer").fill("تأخر الطلب. سيساعدك زميل.")
    expect(tab.locator(".diagram-step")).to_have_count(6)


def try_it(tab):
    panel = tab.locator("#side-panel")
    press(panel, "Test chat")
    for text, reply in [("where is my order", "Which order?"), ("2", None)]:
        panel.get_by_label("Customer’s message").fill(text)
        tab.keyboard.press("Enter")
        if reply:
            expect(panel.locator(".bubble.bot").last).to_have_text(reply)
    press(panel, "Really call it")
    expect(panel.locator(".bubble.bot").last).to_have_text("It is late. A colleague will help.")


def publish(tab, version):
    press(tab, "Publish")
    press(tab.get_by_role("dialog"), "Publish")
    expect(tab.get_by_text(f"Version {version} is live.")).to_be_visible()


def test_from_nothing_to_a_rolled_back_flow(new_tab, server, orders):
    tab = new_tab(base_url=server.url)
    log_in_and_make_a_specialist(tab)
    key = make_a_tool_and_a_key(tab, orders)
    build_the_flow(tab)
    try_it(tab)
    publish(tab, 1)
    editor = tab.url

    def say(thread, text):
        address = f"{server.url}/api/v1/orgs/acme/specialists/shop/messages/"
        headers = {"Authorization": f"Bearer {key}"}
        return httpx.post(address, json={"thread": thread, "text": text}, headers=headers).json()

    assert say("first", "أين طلبي؟")["reply"] == "يسعدني ذلك.\n\nما رقم الطلب؟"
    assert say("first", "1")["reply"] == "الطلب 1 في موعده."

    follow(tab, "History")
    follow(tab, "Runs of flows")
    tab.get_by_role("row").filter(has_text="first").get_by_role("link").first.click()
    expect(tab.locator(".bubble.bot").last).to_have_text("الطلب 1 في موعده.")
    expect(tab.locator(".diagram-step.lit")).to_have_count(5)

    tab.goto(editor)
    box(card(tab, 1), "Message").fill("Let me look.")
    publish(tab, 2)
    assert say("second", "my order")["messages"][0]["text"] == "Let me look."
    follow(tab, "Versions")
    press(tab, "Roll back to version 1")
    expect(tab.get_by_text("Version 1 is live.")).to_be_visible()
    assert say("third", "my order")["messages"][0]["text"] == "Happy to check."

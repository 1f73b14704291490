"""The diagram and the test chat, beside the editor."""

import re

import pytest
from playwright.sync_api import expect

from skills.editor.graph import graph_of
from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.definitions import ask, call, end, flow, say

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
ORDER = flow(
    "order",
    ask("sure", "found", prompt=MARKUP, name=MARKUP, validation={"type": "yes_no"}),
    call("found", "lookup", "done", arguments={"sure": "sure"}, on_failure_step_id="found"),
    end("done", "It is {{found.status}} for {{context.plan}}."),
)


@pytest.fixture
def editor_url(transactional_db, api):
    api.add_tool("lookup", url="http://127.0.0.1:1/never-called")
    api.ok("post", "skills/", {"slug": "order", "definition": ORDER})
    return f"{SUPPORT}skills/order/"


def test_a_member_chats_through_a_flow_and_sees_its_path(editor_url, new_tab, teammate):
    tab = new_tab(teammate)
    tab.goto(editor_url)
    panel = tab.locator("#side-panel")
    current = panel.locator("flow-diagram [aria-current]")
    panel.get_by_role("button", name="Test chat").click()
    panel.get_by_text("About the customer").click()
    panel.get_by_label("Name", exact=True).fill("plan")
    panel.get_by_label("Value", exact=True).fill("gold")
    panel.get_by_label("Customer’s message").fill(f"order {MARKUP}")
    tab.keyboard.press("Enter")
    expect(panel.locator(".bubble")).to_have_text([f"order {MARKUP}", MARKUP])
    expect(current).to_contain_text(MARKUP)

    panel.get_by_role("button", name=re.compile("^yes$", re.I)).click()
    expect(panel.get_by_label("Value of status")).to_be_focused()
    expect(current).to_contain_text("lookup")
    expect(panel.get_by_role("button", name="Really call it")).to_have_count(0)
    assert serious_accessibility_faults(tab) == []
    tab.keyboard.type("مشحون\n")
    expect(panel.locator(".bubble.bot").last).to_have_text("It is مشحون for gold.")
    expect(panel.locator("#chat-data")).to_contain_text("مشحون")
    expect(panel.locator(".diagram-edge.lit")).to_have_count(3)

    panel.get_by_role("button", name="Restart").click()
    expect(panel.locator(".bubble, .diagram-step.lit")).to_have_count(0)
    panel.get_by_role("button", name="Start this flow").click()
    expect(panel.locator(".bubble.bot")).to_have_text(MARKUP)


def test_the_diagram_follows_the_draft_and_leads_to_its_steps(editor_url, tab):
    tab.goto(editor_url, wait_until="networkidle")
    steps = tab.locator(".diagram-step")
    tab.evaluate("addEventListener('step-selected', ({detail}) => window.chosen = detail.id)")
    steps.first.focus()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    assert tab.evaluate("window.chosen") == "found"

    long = graph_of(flow("go", *(say(f"s{n}", "Hi", f"s{n + 1}") for n in range(100))))
    saved = "graph => document.dispatchEvent(new CustomEvent('draft:saved', {detail: {graph}}))"
    tab.evaluate(saved, long)
    expect(steps).to_have_count(100)
    expect(tab.locator(".diagram-marker.missing")).to_have_text("No step “s100”")
    assert steps.first.bounding_box()["width"] > 180
    tab.get_by_role("button", name="Fit the whole flow").click()
    expect(steps.first).to_be_in_viewport()
    expect(steps.last).to_be_in_viewport()

    steps.last.evaluate("step => window.untouched = step")
    long["nodes"][1]["hint"] = "Reworded"
    tab.evaluate(saved, long)
    expect(steps.first).to_contain_text("Reworded")
    assert tab.evaluate("window.untouched.isConnected")

    failing = (ask(name, then, on_failure_step_id="help") for name, then in ("ab", ("b", None)))
    tab.evaluate(saved, graph_of(flow("go", *failing, end("help"))))
    expect(steps.first).to_contain_text("if it fails → help")
    expect(tab.locator(".diagram-edge.failure")).to_have_count(1)


def test_the_chat_tries_what_was_just_typed_and_keeps_a_message_it_cannot_send(editor_url, tab):
    tab.goto(editor_url)
    name, box = (
        tab.locator("#form").get_by_label("Name", exact=True),
        tab.get_by_label("Customer’s"),
    )
    tab.get_by_role("button", name="Test chat").click()
    name.fill("")
    box.fill("order")
    box.press("Enter")
    expect(tab.locator("#chat-problems")).to_contain_text("Name: This must not be empty.")
    expect(box).to_have_value("order")
    name.fill("Order")
    box.press("Enter")
    expect(tab.locator(".bubble.bot")).to_have_text(MARKUP)
    expect(tab.locator("#chat-problems")).to_be_empty()

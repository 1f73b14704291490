from pathlib import Path

from playwright.sync_api import expect

from executions.admin import pagination
from tests.browser.conftest import serious_accessibility_faults
from tests.definitions import ask, call, flow
from tests.executions.admin.history import CONVERSATIONS, SCRIPT


def test_from_a_search_to_an_abandoned_run(tab, api, tool):
    steps = ask("number", "found", name=SCRIPT), call("found", "lookup", "more"), ask("more")
    api.publish("order", flow("طلب", *steps))
    api.say("hello", "other")
    api.say("أين طلبي", "wanted")
    api.say(SCRIPT, "wanted")

    tab.goto(CONVERSATIONS)
    tab.get_by_role("searchbox").fill("اين")
    tab.keyboard.press("Enter")
    expect(tab.locator("tbody tr")).to_have_count(1)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Export as CSV").click()
    assert len(Path(download.value.path()).read_text("utf-8-sig").splitlines()) == 3

    tab.get_by_role("link", name="wanted").click()
    expect(tab.locator(".bubble.customer")).to_have_text(["أين طلبي", SCRIPT])
    expect(tab.get_by_text("shipped")).to_be_hidden()
    tab.locator(".why > summary").last.click()
    tab.get_by_text("answered in").click()
    expect(tab.get_by_text("shipped")).to_be_visible()
    assert serious_accessibility_faults(tab) == []

    tab.get_by_role("link", name="See this run").click()
    expect(tab.locator("flow-diagram svg").first).to_be_visible()
    tab.once("dialog", lambda question: question.accept())
    tab.get_by_role("button", name="Abandon the run").click()
    expect(tab.locator(".page-head .badge")).to_have_text("Abandoned")

    tab.get_by_role("link", name="wanted").click()
    tab.get_by_role("button", name="Erase").click()
    tab.get_by_role("button", name="Erase for good").click()
    expect(tab.get_by_text("The conversation is erased.")).to_be_visible()


def test_a_long_search_goes_on_by_itself(tab, api, monkeypatch):
    monkeypatch.setattr(pagination, "SCAN_ROWS", 1)
    for thread in ("oldest", "b", "c", "d"):
        api.say("hello", thread)
    tab.goto(f"{CONVERSATIONS}?q=old")
    expect(tab.get_by_role("link", name="oldest")).to_be_visible()

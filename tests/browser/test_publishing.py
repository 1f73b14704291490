from playwright.sync_api import expect

from tests.admin_client import ACME, SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.definitions import guidance
from tests.mock_tool import MockTool

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def expect_sound(tab):
    expect(tab.locator("main script:not([src], [type]), img[src=x]")).to_have_count(0)
    for scheme in ("dark", "light"):
        tab.emulate_media(color_scheme=scheme)
        assert serious_accessibility_faults(tab) == []


def type_across(tab, *cells):
    for cell in cells:
        tab.keyboard.type(cell)
        tab.keyboard.press("Tab")


def test_publishing_and_rolling_back(tab, api):
    api.publish("refunds", guidance("refund"))
    draft = guidance(MARKUP, name=MARKUP, instructions=MARKUP)
    api.ok("put", "skills/refunds/", {"definition": draft})
    tab.goto(f"{SUPPORT}skills/refunds/")
    tab.get_by_role("button", name="Publish").click()
    dialog = tab.get_by_role("dialog")
    expect(dialog.locator(".as-chips ins")).to_have_text(MARKUP)
    expect_sound(tab)
    dialog.get_by_label("Note").fill(MARKUP)
    dialog.get_by_role("button", name="Publish").click()
    expect(tab.get_by_text("Version 2 is live.")).to_be_visible()
    tab.get_by_role("link", name="Versions").click()
    tab.get_by_role("button", name="Roll back to version 1").click()
    expect(tab.get_by_text("Version 1 is live.")).to_be_visible()
    expect_sound(tab)
    tab.get_by_role("link", name="Compare", exact=True).click()
    tab.get_by_label("from", exact=True).select_option("2")
    expect(tab.get_by_text("There is no difference.")).to_be_visible()
    tab.goto(f"{ACME}audit/")
    expect(tab.get_by_role("row").filter(has_text="published version 2")).to_contain_text(MARKUP)
    expect_sound(tab)


def test_making_and_trying_a_tool(tab, specialist, settings):
    with MockTool({MARKUP: MARKUP}) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        tab.goto(f"{ACME}new-tool/")
        tab.get_by_label("Name", exact=True).fill("orders")
        tab.get_by_label("What it does").fill(MARKUP)
        tab.get_by_label("support").check()
        tab.get_by_label("Address").fill(mock.url)
        tab.get_by_role("button", name="Add header").click()
        type_across(tab, "Authorization", "Bearer abc")
        for name in ("spare", "number"):
            tab.get_by_role("button", name="Add parameter").click()
            type_across(tab, name, "N", MARKUP)
        tab.get_by_role("button", name="Remove this parameter").first.click()
        tab.get_by_role("button", name="Create tool").click()
        expect(tab.get_by_text("whsec_")).to_be_visible()
        tab.locator("#test-call").get_by_label("Value").fill("12")
        tab.keyboard.press("Enter")
        expect(tab.locator("#answer dd")).to_have_text(MARKUP)
        expect_sound(tab)
    (request,) = mock.requests
    assert (request.json, request.headers["Authorization"]) == ({"number": 12}, "Bearer abc")


def test_a_key_is_copied_and_a_reload_makes_no_second(new_tab, owner):
    tab = new_tab(owner, permissions=["clipboard-read", "clipboard-write"])
    tab.goto(f"{ACME}keys/")
    tab.get_by_label("Name").fill(MARKUP)
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Copy the key").click()
    expect(tab.get_by_text("Copied")).to_be_visible()
    key = tab.evaluate("navigator.clipboard.readText()")
    expect(tab.get_by_text(key, exact=True)).to_be_visible()
    expect_sound(tab)
    tab.reload()
    expect(tab.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(tab.get_by_text(key)).to_have_count(0)
    tab.get_by_role("link", name="Members").click()
    expect(tab.get_by_role("button", name="Create invitation")).to_be_visible()
    expect_sound(tab)

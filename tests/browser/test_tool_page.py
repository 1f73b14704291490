from playwright.sync_api import expect

from skills.models import Tool
from tests.admin_client import ACME
from tests.browser.conftest import serious_accessibility_faults


def add_header(tab, name, value):
    tab.get_by_role("button", name="Add header").click()
    tab.locator("[name=headers-name]").last.fill(name)
    tab.locator("[name=headers-value]").last.fill(value)


def test_two_people_each_add_a_header(new_tab, owner, api):
    tool = {"name": "orders", "url": "https://shop.example/", "description": "Two\nlines"}
    api.ok("post", "../../tools/", tool)
    mine, theirs = new_tab(owner), new_tab(owner)
    for tab, name in ((mine, "X-Mine"), (theirs, "X-Theirs")):
        tab.goto(f"{ACME}tools/orders/")
        add_header(tab, name, name.lower())
    theirs.get_by_label("support").check()
    theirs.get_by_role("button", name="Save tool").click()
    expect(theirs.get_by_text("is saved")).to_be_visible()

    mine.get_by_role("button", name="Save tool").click()
    expect(mine.get_by_role("alert").get_by_role("listitem")).to_have_text(
        ["“support” may now use it.", "The header “X-Theirs” was added."]
    )
    assert serious_accessibility_faults(mine) == []
    mine.get_by_role("button", name="Save tool").click()
    expect(mine.get_by_text("is saved")).to_be_visible()
    assert Tool.across_organizations.get().headers == {"X-Mine": "x-mine", "X-Theirs": "x-theirs"}
    assert api.ok("get", "")["tools"] == ["orders"]

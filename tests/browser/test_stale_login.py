from playwright.sync_api import expect

from skills.models import ApiKey
from tests.admin_client import ACME
from tests.browser.editing import press
from tests.factories import PASSWORD


def test_a_form_outlives_its_login(tab):
    tab.goto(f"{ACME}keys/")
    tab.get_by_label("Name").fill("Typed before lunch")
    tab.context.clear_cookies(name="sessionid")
    press(tab, "Create key")
    expect(tab.get_by_role("alert")).to_contain_text("You have been logged out")

    other = tab.context.new_page()
    other.goto("/admin/login/")
    other.get_by_label("Username").fill("owner")
    other.get_by_label("Password").fill(PASSWORD)
    press(other, "Log in")
    other.wait_for_url(f"**{ACME}")
    press(tab, "Create key")
    expect(tab.locator(".shown-once")).to_be_visible()
    assert ApiKey.across_organizations.get().name == "Typed before lunch"

import os

import pytest
from playwright.sync_api import expect

from skills.actions.invitations import invite
from skills.models import Organization
from tests.browser.conftest import serious_accessibility_faults
from tests.factories import PASSWORD
from tests.oidc_provider import running_provider
from tests.signing_in import code_now, use_provider

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def provider(settings, live_server):
    """On 127.0.0.1, which to the browser is another site than the product's localhost."""
    with running_provider(f"{live_server.url}/admin/login/sso/callback/") as issuer:
        use_provider(settings, issuer)
        yield


def arrive(tab, heading):
    expect(tab.get_by_role("heading", name=heading, level=1)).to_be_visible()
    tab.wait_for_load_state()
    assert serious_accessibility_faults(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        tab.screenshot(path=f"{folder}/{heading}.png", full_page=True)


def pass_provider(tab, name):
    tab.get_by_placeholder("Enter any login").fill(name)
    tab.get_by_placeholder("and password").fill("anything")
    tab.get_by_role("button", name="Sign-in").click()
    tab.get_by_role("button", name="Continue").click()


def test_a_newcomer_joins_by_single_sign_on_and_sets_up_the_second_step(provider, new_tab, owner):
    Organization.objects.update(require_two_step=True)
    token = invite(owner.actor, "nadia@example.com", "member")[1]
    tab = new_tab(viewport=PHONE)
    tab.goto(f"/admin/links/invitation/?token={token}")
    tab.get_by_role("button", name="Continue with Acme ID").click()
    pass_provider(tab, "nadia")
    arrive(tab, "Your sign-in")
    tab.get_by_role("link", name="Set up two-step sign-in").click()
    arrive(tab, "Set up two-step sign-in")
    tab.get_by_label("Code", exact=True).fill(code_now(tab.locator("code").inner_text()))
    tab.get_by_role("button", name="Turn on").dblclick()
    arrive(tab, "Recovery codes")
    codes = tab.locator("pre").inner_text().split()
    tab.get_by_role("link", name="I have saved them").click()
    tab.get_by_text("· nadia").click()
    tab.get_by_role("button", name="Log out").click()

    arrive(tab, "Log in")
    tab.get_by_role("button", name="Continue with Acme ID").click()  # which remembers her
    arrive(tab, "Enter your code")
    tab.get_by_label("Code").fill(codes[0])
    tab.get_by_role("button", name="Continue").dblclick()
    tab.wait_for_url("**/admin/orgs/acme/")


def test_a_member_is_refused_until_they_connect(provider, new_tab, owner, failed_requests):
    tab = new_tab(viewport=PHONE)
    tab.goto("/admin/login/?next=/admin/sign-in/")
    tab.get_by_role("button", name="Continue with Acme ID").click()
    pass_provider(tab, "owner")
    arrive(tab, "Single sign-on did not work")
    tab.goto("/admin/sign-in/sso/connect/")
    tab.get_by_label("Username").fill("owner")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Log in").click()
    arrive(tab, "Connect single sign-on")
    tab.get_by_role("button", name="Connect single sign-on").click()
    expect(tab.get_by_text("You can now log in by single sign-on.")).to_be_visible()
    tab.get_by_role("button", name="Log out").click()
    tab.get_by_role("button", name="Continue with Acme ID").click()
    tab.wait_for_url("**/admin/orgs/acme/")
    tab.goto("/admin/orgs/acme/sign-in/")
    arrive(tab, "Settings")

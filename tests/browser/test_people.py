"""From an invitation to a forgotten password, on a phone."""

import os

from playwright.sync_api import expect

from skills.jobs.worker import run_due
from tests.admin_client import ACME
from tests.browser.conftest import serious_accessibility_faults
from tests.factories import PASSWORD
from tests.mail_server import mail_server

NEW = "a brand new secret"


def look(tab, name):
    """With the variable SCREENSHOTS, the page is also saved in that folder."""
    for width in (1200, 360):
        tab.set_viewport_size({"width": width, "height": 740})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            tab.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)
    assert serious_accessibility_faults(tab) == [], name


def press(tab, button):
    with tab.expect_navigation():
        tab.get_by_role("button", name=button, exact=True).click()


def choose_password(tab, password, button):
    tab.get_by_label("New password").fill(password)
    tab.get_by_label("The same again").fill(password)
    press(tab, button)


def log_in(tab, username, password):
    tab.get_by_label("Username").fill(username)
    tab.get_by_label("Password").fill(password)
    press(tab, "Log in")


def test_a_newcomer_joins_sets_an_address_and_resets_their_password(
    tab, new_tab, live_server, settings, failed_requests
):
    tab.goto(f"{ACME}members/")
    tab.get_by_label("E-mail address").fill("k" * 60 + "@example.com")
    press(tab, "Create invitation")
    look(tab, "invited")
    link, kim, referers = tab.locator(".copyable code").inner_text(), new_tab(), []
    kim.on("request", lambda request: referers.append(request.headers.get("referer", "")))
    kim.goto(link)
    look(kim, "join")
    kim.get_by_label("Username").fill("Kim")
    choose_password(kim, PASSWORD, "Create account and join")
    expect(kim).to_have_url(ACME)
    kim.goto(link)
    look(kim, "dead-link")
    kim.goto("/admin/links/too-many/")
    look(kim, "too-many-links")

    settings.SKILLENGINE_PUBLIC_URL = live_server.url
    with mail_server(settings) as mailbox:
        kim.goto("/admin/address/")
        look(kim, "address")
        kim.get_by_label("New address").fill("kim@example.com")
        press(kim, "E-mail me a link to confirm it")
        kim.goto(mailbox.link)
        look(kim, "confirm-address")
        press(kim, "Use this address")
        kim.context.clear_cookies()
        kim.goto("/admin/login/")
        kim.get_by_role("link", name="Forgot your password?").click()
        look(kim, "forgot")
        kim.get_by_label("Username or e-mail address").fill("kim@example.com")
        press(kim, "E-mail me a link")
        look(kim, "forgot-sent")
        run_due()
    kim.goto(mailbox.link)
    look(kim, "reset")
    choose_password(kim, NEW, "Set password")
    look(kim, "reset-done")
    kim.get_by_role("link", name="Log in").click()
    log_in(kim, "KIM", NEW)
    expect(kim).to_have_url(ACME)
    assert any(referers) and not any("token" in each for each in referers)


def test_an_existing_account_joins_by_a_renewed_link(tab, new_tab, outsider, teammate, settings):
    with mail_server(settings) as mailbox:
        tab.goto(f"{ACME}members/")
        tab.get_by_label("E-mail address").fill("boss@rival.example")
        press(tab, "Send invitation")
        tab.get_by_label("Actions for the invitation").click()
        look(tab, "mailed")
        press(tab, "Get a new link to copy")
    assert len(mailbox) == 1
    outsider.user.email = "boss@rival.example"
    outsider.user.save()
    (boss := new_tab()).goto(tab.locator(".copyable code").inner_text())
    boss.get_by_role("link", name="Log in to join").click()
    log_in(boss, "outsider", PASSWORD)
    look(boss, "join-as-user")
    choose_password(boss, NEW, "Join")
    expect(boss.get_by_text("You have joined acme.")).to_be_visible()
    tab.get_by_label("Actions for teammate").click()
    look(tab, "member-menu")
    press(tab, "Get a password reset link")
    expect(tab.locator(".copyable code")).to_contain_text("/admin/links/reset/")

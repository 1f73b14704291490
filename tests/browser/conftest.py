"""Real Chromium against a live server. Any console error fails the test."""

import os
import shutil
from threading import Event, Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.admin_client import logged_in
from tests.browser.chatting import Site
from tests.executions.channels.customers import work

# The headless shell comes first: it opens a page with a third of the full browser's work.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_OPTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
]
_FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(violation => ["serious", "critical"].includes(violation.impact))
    .flatMap(violation => violation.nodes.map(node => [violation.id, node.html]))"""


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        reason = "No Chromium: install it, or name its program in the variable CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    expect.set_options(timeout=15_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop running
        yield playwright.chromium.launch(executable_path=path, args=_OPTIONS)


@pytest.fixture
def provoked_errors():
    """Words of the console errors that a test causes on purpose."""
    return []


@pytest.fixture
def failed_requests(provoked_errors):
    """Chromium logs each request that fails or meets a conflict."""
    provoked_errors.append("Failed to load resource")


@pytest.fixture
def console_errors(provoked_errors):
    errors = []
    yield errors
    assert [line for line in errors if not any(words in line for words in provoked_errors)] == []


@pytest.fixture
def new_tab(browser, transactional_db, live_server, console_errors):
    """Opens a browser of its own, logged in as the member if one is given."""
    contexts = []

    def open_tab(membership=None, **options):
        defaults = {"base_url": live_server.url, "viewport": {"width": 1440, "height": 900}}
        contexts.append(context := browser.new_context(**defaults | options))
        if membership:
            session = logged_in(membership).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        context.on(
            "console", lambda line: line.type == "error" and console_errors.append(line.text)
        )
        context.on("weberror", lambda problem: console_errors.append(str(problem.error)))
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()


@pytest.fixture
def tab(new_tab, owner):
    return new_tab(owner)


@pytest.fixture
def site():
    with Site() as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def worker(transactional_db):
    """The test server works no jobs of its own."""
    stopped = Event()

    def keep_working():
        while not stopped.wait(0.05):
            work()
        connections.close_all()

    (thread := Thread(target=keep_working)).start()
    yield
    stopped.set()
    thread.join()


def serious_accessibility_faults(tab):
    """Picked out in the page, since Playwright is slow to carry axe's whole report over."""
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(Axe().axe_script)
    return tab.evaluate(_FAULTS)

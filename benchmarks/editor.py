"""What one edit costs in a flow of 100 steps, against one of 10. It needs Chromium."""

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Thread
from time import perf_counter
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler

from django.core.servers.basehttp import ThreadedWSGIServer
from django.core.wsgi import get_wsgi_application
from django.test import Client
from playwright.sync_api import BrowserContext, sync_playwright

from benchmarks.installing import in_this_process, installed, log_in_owner
from benchmarks.measuring import Trial, compare, print_heading

SIZES = (10, 100)
WARM_UP = 5

# From the key's press to the frame that shows the check, with the pause before saving left out.
STOPWATCH = """async () => {
    const {saveNow} = await import('/static/skills/js/editor/draft.js');
    document.addEventListener('keydown', ({timeStamp}) => {
        window.lap = new Promise((done) => document.addEventListener('input', async () => {
            await saveNow();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        }, {once: true}));
    });
}"""
# Without the frame limit, waiting for the screen does not pad both sizes alike.
FLAGS = ["--disable-frame-rate-limit", "--disable-background-networking"]


def flow(size: int) -> dict[str, Any]:
    """A bilingual question, branch and message, again and again."""
    steps: list[dict[str, Any]] = []
    for n in range(size - 1):
        text, following = {"en": f"Text {n}", "ar": f"نص {n}"}, f"s{n + 1}"
        condition = {"field": f"answer{n - 1}", "operator": "eq", "value": "yes"}
        branch = {"conditions": [condition], "next_step_id": following}
        kinds: list[dict[str, Any]] = [
            {"type": "collect_input", "input_prompt": text, "input_key": f"answer{n}"},
            {"type": "condition", "branches": [branch], "default_next_step_id": f"s{n + 2}"},
            {"type": "message", "messages": text},
        ]
        steps.append({"id": f"s{n}", **kinds[n % 3]})
        if n % 3 != 1:
            steps[-1]["next_step_id"] = following
    steps.append({"id": f"s{size - 1}", "type": "end"})
    return {"name": "Flow", "trigger": {"keywords": [f"flow {size}"]}, "steps": steps}


def editor_path(slug: str) -> str:
    return f"/admin/orgs/bench/specialists/bench/skills/{slug}/"


def prepare() -> Client:
    """Publish the flows, and log their owner in."""
    from skills.actions import organizations, skills, specialists

    owner, client = log_in_owner(organizations.create_organization("bench"))
    specialist = specialists.create_specialist(owner, {"slug": "bench"})
    for size in SIZES:
        for use in ("server", "browser"):
            skills.create_skill(owner, specialist, f"{use}-{size}", flow(size), publish=True)
    return client


def server_edit(client: Client, size: int) -> Trial:
    draft, revisions = flow(size), count(1)

    def edit() -> float:
        draft["steps"][0]["input_prompt"]["en"] += "x"
        body = {"draft": draft, "revision": next(revisions)}
        start = perf_counter()
        response = client.post(editor_path(f"server-{size}"), body, "application/json")
        assert response.status_code == 200, response.content
        return (perf_counter() - start) * 1000

    return edit


def browser_edit(context: BrowserContext, size: int) -> Trial:
    """Types at the start of a question, so the diagram's text changes too."""
    tab = context.new_page()
    tab.goto(editor_path(f"browser-{size}"))
    tab.locator(".step-toggle").first.click()
    tab.get_by_role("textbox", name="Question", exact=True).focus()
    tab.evaluate(STOPWATCH)
    keys = count()

    def edit() -> float:
        tab.bring_to_front()
        tab.keyboard.press("Home")
        tab.keyboard.press("abcdefg"[next(keys) % 7])
        return float(tab.evaluate("window.lap"))

    return edit


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def browsing(client: Client, chromium: str) -> Iterator[BrowserContext]:
    with ThreadedWSGIServer(("127.0.0.1", 0), _Quiet) as server, sync_playwright() as playwright:
        server.set_app(get_wsgi_application())
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        context = browser.new_context(base_url=url, viewport={"width": 1440, "height": 900})
        session = client.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
        yield context
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30, help="edits of each flow")
    rounds = parser.parse_args().rounds
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        parser.error("no Chromium: install it, or name its program in the variable CHROMIUM")
    with installed() as (installation, _), in_this_process(installation):
        client = prepare()
        print_heading("ms", *(f"{size} steps" for size in SIZES))
        compare("server alone", [server_edit(client, size) for size in SIZES], rounds, WARM_UP)
        with browsing(client, chromium) as context:
            edits = [browser_edit(context, size) for size in SIZES]
            compare("keystroke to checked", edits, rounds, WARM_UP)


if __name__ == "__main__":
    main()

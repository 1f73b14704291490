"""The manual's examples work."""

import json
import re
import subprocess
import sys

import pytest
from granian.http import HTTP1Settings

from tests.definitions import ask, end, flow, guidance
from tests.server import ROOT, clean_environment, serve


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("example", code_blocks("skills.md", "json"))
def test_an_example_skill_publishes_without_warnings(api, example):
    api.add_tool("order_lookup", function="example_shop.order_lookup")
    assert api.publish("example", json.loads(example))["warnings"] == []


def test_nginx_drops_an_idle_connection_before_the_server_does():
    [block] = code_blocks("deploying.md", "nginx")
    seconds = int(re.search(r"keepalive_timeout (\d+)s", block)[1])
    assert seconds * 1000 < HTTP1Settings.header_read_timeout


def run_host(api, program, typed):
    with serve() as server:
        host = subprocess.run(
            [sys.executable, "-c", program],
            input=typed,
            env=clean_environment(SPECIALIST_URL=server.url + api.url, SPECIALIST_KEY=api.key),
            capture_output=True,
            text=True,
        )
    assert not host.stderr
    return host.stdout.splitlines()


@pytest.mark.django_db(transaction=True)
def test_the_short_host_holds_a_conversation(api):
    api.configure(answered_by="engine")
    api.publish("refunds", guidance("refund", answer="Within 30 days."))
    sizes = {"type": "choice", "options": ["S", "M"]}
    api.publish("size", flow("buy", ask("size", "e", validation=sizes), end("e", "{{size}} it is")))
    typed = "refund\nbuy\n#2\ntalk to a human\n"
    *said, _, handed_over = run_host(api, code_blocks("integrating.md", "python")[0], typed)
    assert said == ["Within 30 days.", "size? [S] [M]", "M it is"]
    assert handed_over.startswith("(to a person, MEDIUM")


@pytest.mark.django_db(transaction=True)
def test_the_host_with_a_model_keeps_history_calls_tools_and_checks_drafts(api):
    api.add_tool("order_lookup", function="example_shop.order_lookup")
    api.publish("refunds", guidance("refund", tools=["order_lookup"]))
    api.publish("strict", guidance("secret", red_lines=[{"rule": "No", "pattern": "model"}]))
    short, longer = code_blocks("integrating.md", "python")
    program = short.removesuffix("chat()\n") + longer + "chat()"
    first, second, _, handed_over = run_host(api, program, "refund\nwho won?\nsecret\n")
    assert first == "(the model answers, after ['user', 'tool'])"
    assert second == "(the model answers, after ['user', 'assistant', 'user'])"
    assert "No reply passed the checks" in handed_over

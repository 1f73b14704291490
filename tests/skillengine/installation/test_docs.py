"""The manual's examples work."""

import json
import re
import subprocess
import sys

import pytest

from tests.definitions import ask, flow, guidance
from tests.server import ROOT, clean_environment, serve


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("example", code_blocks("skills.md", "json"))
def test_an_example_skill_publishes_without_warnings(api, example):
    api.add_tool("order_lookup", function="example_shop.order_lookup")
    assert api.publish("example", json.loads(example))["warnings"] == []


@pytest.mark.django_db(transaction=True)
def test_the_example_host_holds_a_conversation(api):
    api.publish("refunds", guidance("refund"))
    api.publish("size", flow("buy", ask("size", validation={"type": "choice", "options": ["S"]})))
    with serve() as server:
        host = subprocess.run(
            [sys.executable, "-c", code_blocks("integrating.md", "python")[0]],
            input="refund\nbuy\ntalk to a human\n",
            env=clean_environment(SPECIALIST_URL=server.url + api.url, SPECIALIST_KEY=api.key),
            capture_output=True,
            text=True,
            check=True,
        )
    generated, asked, _, handed_over = host.stdout.splitlines()
    assert generated.startswith("(the model answers")
    assert asked == "size? [S]"
    assert handed_over.startswith("(to a person, MEDIUM")

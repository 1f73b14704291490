"""Turns that an article answers: in the history, in a publish's impact, and as saved tests."""

from unittest.mock import patch

import pytest

from executions.models import Thread
from skills.models import SavedTest
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from tests.definitions import guidance, when
from tests.executions.admin.history import CONVERSATIONS, transcript_url
from tests.executions.insights.test_impact import MARKUP, PANEL, draft, impact
from tests.skills.semantic.samples import HOURS, taught

TITLE = f"Gift wrapping {MARKUP}"
QUESTION = "do you offer gift wrapping for the presents in order 48213"


@pytest.fixture
def article(use_model, api):
    use_model("english")
    api.configure(answered_by="engine")
    text = "We offer gift wrapping for all presents. Tick the box when you order."
    return api.ok("post", "articles/", {"title": TITLE, "text": text})


def test_the_history_links_to_the_source_while_it_is_there(article, api, operator):
    assert api.say(QUESTION)["action"] == "reply"
    api.say("blue whales", thread="other")
    listed = operator.get(CONVERSATIONS, {"happened": "article"})
    assert [result for *_, result, _ in listed.context["turns"]] == ["Answered from an article"]
    page = operator.get(transcript_url("t")).text
    assert f"articles/{article['id']}/" in page
    assert MARKUP not in page
    api.ok("delete", f"articles/{article['id']}/")
    assert "(deleted)" in operator.get(transcript_url("t")).text


def test_a_conversation_becomes_a_test_that_needs_its_article(article, api, operator):
    api.say(QUESTION)
    operator.post(f"{CONVERSATIONS}{Thread.across_organizations.get().id}/save-test/")
    [turn] = SavedTest.across_organizations.get().script["turns"]
    assert turn["expect"]["sources"] == [TITLE]
    assert api.ok("post", "tests/run/")["passed"] == 1
    api.ok("delete", f"articles/{article['id']}/")
    assert api.ok("post", "tests/run/")["failed"] == 1


def test_why_not_names_the_article(article, api):
    api.publish("mine", guidance("refund"))
    turn = api.say(QUESTION)["id"]
    found = api.ok("get", f"../../turns/{turn}/explain/", {"skill": "mine"})
    assert found["reason"] == "no_trigger"
    assert found["detail"].endswith(f'The article "{TITLE}" answered the message.')


@pytest.mark.parametrize("has_examples", [False, True])
def test_impact_names_the_article_and_encodes_nothing_twice(article, api, operator, has_examples):
    if has_examples:
        api.publish("hours", taught(HOURS))
    api.configure(answered_by="host")
    for text in (QUESTION, *(f"tell me a little about the {n}th largest whale" for n in range(40))):
        api.say(text)
    upset = {"conditions": [when("classification.sentiment", "eq", "negative")]}
    draft(api, guidance("presents", escalation_rules=[upset]))
    [gained] = impact(api)["gained"]
    assert (gained["article_before"], gained["after"]) == (TITLE, "mine")
    with patch.object(OnnxEncoder, "encode") as encode:
        assert "Takes from articles" in operator.get(PANEL).text
    assert not encode.called

"""Saved tests of a specialist that writes its own replies."""

from datetime import UTC, datetime

import pytest

from skills.services.saved_tests.judging import failures_of
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse
from tests.skills.services.brain.bot import Bot


def failures(*turns, **settings):
    script = parse(Script, {"turns": list(turns)})
    found = failures_of(script, Bot(**settings).catalog, datetime(2026, 3, 1, tzinfo=UTC))
    return [(each.expected, each.got) for each in found]


@pytest.mark.parametrize("model", [None, "main"])
def test_sources_are_expected_by_title(model):
    def expecting(text, sources):
        turn = {"text": text, "expect": {"action": "reply", "sources": sources}}
        return failures(turn, model=model)

    assert expecting("gift?", ["Gift wrap"]) == expecting("opening hours", []) == []
    assert expecting("gift?", ["Returns"]) == [("the source “Returns”", "the source “Gift wrap”")]
    assert expecting("gift?", []) == [("no article as a source", "the source “Gift wrap”")]


def test_generate_is_met_by_the_engines_own_reply_but_not_by_a_handover():
    guided = {"action": "generate"}
    texts = "opening hours", "blue whales", "green whales"  # the last is offered a person
    assert failures(*({"text": text, "expect": guided} for text in texts)) == []
    assert failures({"text": "a human please", "expect": guided}) != []


def test_without_a_recorded_decision_the_rules_alone_decide():
    turn = {"text": "when do you unlock the door", "expect": {"skill": "hours"}}
    assert failures(turn, model="main") == [("the skill “hours”", "no skill")]
    assert failures(turn | {"model_decision": {"skill": "hours"}}, model="main") == []


def test_a_recorded_handover_is_played():
    turn = {"text": "parcel", "model_decision": {"hand_over": "Lost"}}
    assert failures(turn | {"expect": {"action": "transfer"}}, model="main") == []

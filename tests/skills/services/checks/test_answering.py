"""Checks of what the engine needs in order to answer and classify by itself."""

import pytest

from skills.services.checks import check, check_settings
from skills.services.checks.classification import classification_warnings
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse
from tests.definitions import end, flow, guidance, when


def problems(data, **settings):
    report = check(data, SpecialistSettings(**settings))
    return [each.path for each in report.errors], [each.path for each in report.warnings]


def test_an_answer_is_enough_for_guidance_unless_it_is_blank():
    assert problems(guidance("x", instructions="", answer="We open at nine.")) == ([], [])
    assert problems(guidance("x", instructions="", answer=" ")) == (["instructions"], [])


def test_a_flow_has_no_answer():
    assert problems(flow("x", end("a"), answer="Hello")) == (["answer"], [])


def test_no_translation_of_an_answer_may_cross_a_red_line():
    lines = [{"rule": "No promises", "pattern": "garanti"}]
    answer = {"en": "Soon.", "fr": "C'est GARANTI."}
    assert problems(guidance("x", answer=answer, red_lines=lines)) == (["answer"], [])


def test_an_answer_is_translated_and_has_no_placeholders():
    assert problems(guidance("x", answer="Hello {{context.name}}")) == ([], ["answer"])
    assert problems(guidance("x", answer="Hi", title={"en": "A", "fr": "B"})) == ([], ["answer"])


def test_an_answer_is_asked_for_only_where_nothing_else_writes_one():
    assert problems(guidance("x"), answered_by="engine") == ([], ["answer"])
    assert problems(guidance("x"), answered_by="engine", model="m") == ([], [])
    assert problems(guidance("x")) == ([], [])
    assert problems(guidance("x", instructions=""), answered_by="engine") == (["answer"], [])


def test_a_fallback_and_classifying_by_model_need_a_model():
    needs = {"fallback_model": "f", "classify": "model"}
    assert [each.path for each in check_settings(SpecialistSettings(**needs))] == list(needs)
    assert check_settings(SpecialistSettings(model="m", **needs)) == []


@pytest.mark.parametrize(
    ("condition", "is_warned"),
    [
        (when("sentiment", "eq", "angry"), True),
        (when("classification.urgency", "neq", "low"), True),
        (when("sentiment", "in", ["negative", "angry"]), True),
        (when("urgency", "gt", 3), True),
        (when("sentiment", "eq", "Negative"), False),
        (when("sentiment", "matches", "^neg"), False),
        (when("sentiment", "neq", None), False),
        (when("context.sentiment", "eq", "angry"), False),
    ],
)
def test_a_value_that_never_occurs_is_warned_of(condition, is_warned):
    rules = {"escalation_rules": [{"conditions": [condition]}]}
    expected = ["escalation_rules.0.conditions.0.value"] * is_warned
    assert problems(guidance("x", **rules)) == ([], expected)
    assert problems(guidance("x", **rules), classify="off") == ([], [])
    warnings = classification_warnings(parse(SpecialistSettings, rules))
    assert [each.path for each in warnings] == expected

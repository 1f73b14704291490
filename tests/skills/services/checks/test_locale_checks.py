import pytest

from skills.services.checks import check, check_settings
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse
from tests.definitions import ask, call, end, flow, guidance, say, when

LATE = when("today", "gt", "2026-01-01")
SINCE = {"field": "context.due", "operator": "lt", "value_from": "today", "offset_days": -30}
FORK = {"id": "fork", "type": "condition", "branches": [{"conditions": [SINCE]}]}
DAY = {"type": "choice", "options": [{"value": "now", "label": "On {{today}}"}]}


def errors(definition, **settings):
    return check(definition, SpecialistSettings(tools=["book"], **settings)).errors


@pytest.mark.parametrize(
    ("kind", "settings", "lacking"),
    [
        ("phone", {}, ["region"]),
        ("phone", {"time_zone": "UTC"}, ["region"]),
        ("phone", {"region": "AE"}, []),
        ("date", {}, ["region", "time_zone"]),
        ("date", {"region": "AE"}, ["time_zone"]),
        ("date", {"time_zone": "UTC"}, ["region"]),
        ("date", {"region": "AE", "time_zone": "UTC"}, []),
        ("number", {}, []),
    ],
)
def test_a_question_names_the_settings_that_it_lacks(kind, settings, lacking):
    found = errors(flow("go", ask("a", validation={"type": kind})), **settings)
    for error, setting in zip(found, lacking, strict=True):
        assert error.path == "steps.0.input_validation.type"
        assert f"({setting}). Set it in the specialist's settings." in error.message


@pytest.mark.parametrize(
    ("definition", "path"),
    [
        (guidance("sale", trigger={"conditions": [LATE]}), "trigger.conditions.0.field"),
        (
            guidance("sale", escalation_rules=[{"conditions": [SINCE]}]),
            "escalation_rules.0.conditions.0.value_from",
        ),
        (flow("go", say("s", "{{today|date}}")), "steps.0.messages"),
        (flow("go", say("s", "{{now.time|time}}")), "steps.0.messages"),
        (
            guidance("sale", trigger={"conditions": [when("now.weekday", "eq", "fri")]}),
            "trigger.conditions.0.field",
        ),
        (flow("go", FORK), "steps.0.branches.0.conditions.0.value_from"),
        (flow("go", ask("day", prefill_from=["today"])), "steps.0.prefill_from.0"),
        (flow("go", call("c", "book", arguments={"day": "today"})), "steps.0.tool_input.day"),
        (flow("go", say("s", {"en": "{{ today }}", "ar": "{{today}}"})), "steps.0.messages"),
        (flow("go", ask("day", validation=DAY)), "steps.0.input_validation.options.0.label"),
    ],
)
def test_today_needs_a_time_zone(definition, path):
    assert [error.path for error in errors(definition, region="AE")] == [path]
    assert errors(definition, time_zone="Asia/Dubai") == []


def test_the_word_today_needs_none():
    arguments = {"day": {"value": "today"}, "offer": "context.today"}
    assert (
        errors(flow("today", call("c", "book", "e", arguments=arguments), end("e", "today"))) == []
    )


def test_a_specialists_own_rule_on_today_needs_a_time_zone():
    rules = {"escalation_rules": [{"conditions": [LATE]}]}
    [error] = check_settings(parse(SpecialistSettings, rules))
    assert error.path == "escalation_rules.0.conditions.0.field"
    assert check_settings(parse(SpecialistSettings, {**rules, "time_zone": "UTC"})) == []

from dataclasses import replace
from datetime import datetime

import pytest

from skills.services.checks import check_settings
from skills.services.errors import Invalid
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse
from tests.definitions import end, flow, when
from tests.skills.services.chat import Chat

HOURS = {
    "mon": [["09:00", "12:00"], ["13:00", "17:00"]],
    "thu": [["18:00", "24:00"]],
    "fri": [["22:00", "02:00"]],
    "sun": [["22:00", "00:00"]],
    "closed": ["2026-12-25"],
}
CLOCK = flow("go", end("a", "{{now.weekday}} {{now.time}} {{now.open}}"))


def reply_at(moment, **settings):
    chat = Chat({"f": CLOCK}, time_zone="Asia/Dubai", **settings)
    chat.now = datetime.fromisoformat(moment)
    return chat.say("go", time_zone="America/New_York").reply


@pytest.mark.parametrize(
    ("moment", "reply"),
    [
        ("2026-12-14T00:00+04:00", "mon 00:00 No"),
        ("2026-12-14T08:59+04:00", "mon 08:59 No"),
        ("2026-12-14T05:00Z", "mon 09:00 Yes"),
        ("2026-12-14T12:00+04:00", "mon 12:00 No"),
        ("2026-12-14T16:59+04:00", "mon 16:59 Yes"),
        ("2026-12-15T10:00+04:00", "tue 10:00 No"),
        ("2026-12-17T23:59+04:00", "thu 23:59 Yes"),
        ("2026-12-18T01:00+04:00", "fri 01:00 No"),
        ("2026-12-18T23:00+04:00", "fri 23:00 Yes"),
        ("2026-12-18T21:59Z", "sat 01:59 Yes"),
        ("2026-12-19T02:00+04:00", "sat 02:00 No"),
        ("2026-12-20T23:30+04:00", "sun 23:30 Yes"),
        ("2026-12-25T23:00+04:00", "fri 23:00 No"),
        ("2026-12-26T01:00+04:00", "sat 01:00 No"),
    ],
)
def test_now_is_the_specialists_time(moment, reply):
    assert reply_at(moment, opening_hours=HOURS) == reply


def test_with_no_hours_it_is_always_open():
    assert reply_at("2026-12-25T03:00+04:00") == "fri 03:00 Yes"


@pytest.mark.parametrize(
    ("hours", "path", "words"),
    [
        ({"monday": []}, "monday", '"mon"'),
        ({"mon": ["09:00", "17:00"]}, "mon.0", "a list"),
        ({"mon": [["9:00", "17:00"]]}, "mon.0.0", '"09:00"'),
        ({"mon": [["09:00", "24:01"]]}, "mon.0.1", '"24:00"'),
        ({"mon": [["09:00"]]}, "mon.0", "closing time"),
        ({"mon": [["00:00", "00:00"]]}, "mon.0", "whole day"),
        ({"mon": [["24:00", "02:00"]]}, "mon.0", "next day"),
        ({"closed": ["2026-02-30"]}, "closed.0", "a date"),
        ({"closed": ["20261225"]}, "closed.0", "a date"),
    ],
)
def test_mistakes_are_named(hours, path, words):
    with pytest.raises(Invalid) as refusal:
        parse(SpecialistSettings, {"opening_hours": hours})
    problem = refusal.value.problems[0]
    assert problem.path == f"opening_hours.{path}"
    assert words in problem.message


def test_hours_need_a_time_zone_and_are_kept_as_given():
    settings = parse(SpecialistSettings, {"opening_hours": HOURS})
    assert [problem.path for problem in check_settings(settings)] == ["opening_hours"]
    assert check_settings(settings.model_copy(update={"time_zone": "UTC"})) == []
    assert settings.model_dump()["opening_hours"] == HOURS


def test_a_rule_can_hand_over_only_while_open():
    rule = {"keywords": ["urgent"], "conditions": [when("now.open", "eq", True)]}
    for hours, action in (None, "transfer"), ({}, "generate"):
        assert Chat({}, escalation_rules=[rule], opening_hours=hours).say("urgent").action == action


def test_thread_is_the_threads_name():
    chat = Chat({"f": flow("go", end("a", "Quote {{thread}}."))})
    chat.state = replace(chat.state, name="web-7")
    assert chat.say("go").reply == "Quote web-7."


@pytest.mark.parametrize(
    ("path", "classification"),
    [
        ("thread", {"thread": "a"}),
        ("thread.kind", {"thread": {"kind": "a"}}),
        ("now", {"now": "a"}),
    ],
)
def test_a_classifiers_own_field_keeps_its_name(path, classification):
    trigger = {"keywords": ["go"], "conditions": [when(path, "eq", "a")]}
    chat = Chat({"f": flow("go", end("a"), trigger=trigger)})
    chat.state = replace(chat.state, name="web-7")
    assert chat.say("go", classification=classification).action == "end"

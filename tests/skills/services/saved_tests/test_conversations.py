"""Saved tests of moves, offers, calls and digressions: judging, accepting and recording them."""

from dataclasses import replace

import pytest

from skills.services.events import ToolCalled, Transfer
from skills.services.saved_tests.accepting import acceptance_of
from skills.services.saved_tests.judging import differences, failures_of, in_words
from skills.services.saved_tests.playing import ObservedTurn
from skills.services.saved_tests.recording import RecordedTurn, record_turns
from skills.services.saved_tests.spec import Expectation, Script
from skills.services.validation.parsing import parse
from tests.definitions import EMAIL, ask, end, flow
from tests.skills.services.chat import NOW, Chat, catalog_with

IDENTIFY = {"id": "who", "type": "call_flow", "skill": "identify", "result_key": "customer"}
SKILLS = {
    "book": flow(
        "book",
        ask("day", "email", validation={"type": "date"}),
        ask("email", "done", validation=EMAIL),
        end("done", "Booked for {{day}}."),
    ),
    "ticket": flow(
        "ticket",
        IDENTIFY | {"next_step_id": "done"},
        end("done", "{{customer.email}}, quote {{thread}}."),
    ),
    "identify": flow("identify", ask("email", validation=EMAIL)),
}
ASKING = ObservedTurn("ask", None, None, [], {}, {"at": "19:30"}, "wait", "person", ["a", "b"])
HANDED_OVER = replace(
    ObservedTurn("transfer", None, None, ["Sorry. " * 100 + "Lost."], {}),
    transfer=Transfer(code="transferred", reason="Lost"),
    calls=[
        ToolCalled(
            step_id="s", tool="find", call_id="c", arguments={"order": {"number": n, "a": 1}}
        )
        for n in (1, 2)
    ],
)


def failures(*turns):
    script = parse(Script, {"turns": list(turns)})
    return [each.message for each in failures_of(script, catalog_with(SKILLS), NOW)]


def says(text, **expect):
    return {"text": text, "expect": expect}


@pytest.mark.parametrize(
    ("expect", "expected", "got"),
    [
        ({"move": None}, "no move", "the move “wait”"),
        ({"offer": "resume"}, "the offer “resume”", "the offer “person”"),
        (
            {"clarifying": []},
            "no question about which skill is meant",
            "a question about which skill is meant (“a”, “b”)",
        ),
        ({"pending_data": {"at": "07:30"}}, "“at” kept for a later question as “07:30”", "“19:30”"),
        ({"pending_data": {}}, "nothing kept for a later question", '{"at":"19:30"}'),
    ],
)
def test_a_difference_is_put_into_words(expect, expected, got):
    expectation = parse(Expectation, expect)
    assert list(differences(expectation, ASKING)) == [(expected, got)]
    assert in_words(expectation) == [expected]


@pytest.mark.parametrize("expect", [{}, {"clarifying": ["b", "a"]}, ASKING.as_expectation()])
def test_what_agrees_or_is_left_out_passes(expect):
    assert list(differences(parse(Expectation, expect), ASKING)) == []


def test_a_turns_time_zone_decides_what_tomorrow_is():
    answer = says("tomorrow", collected_data={"day": "2026-03-06"})
    assert failures(says("book"), answer | {"time_zone": "Pacific/Auckland"}) == []
    assert failures(says("book"), answer) != []


def test_a_digression_into_a_flow_that_calls_another_is_played():
    found = failures(
        says("book", skill="book", pending_data={}) | {"thread": "web-7"},
        says("one moment", move="wait", current_step_id="day"),
        says("ticket", skill="identify", current_step_id="email", move=None),
        says("a@example.com", action="end", offer="resume", reply_contains="quote web-7"),
        says("yes", skill="book", current_step_id="day", offer=None),
    )
    assert found == []


def test_accepting_writes_down_what_is_pending():
    turns = [says("book for a@example.com", pending_data={})]
    accepted = acceptance_of(parse(Script, {"turns": turns}), catalog_with(SKILLS), NOW).turns
    assert accepted[0]["expect"]["pending_data"] == {"email": "a@example.com"}
    assert failures(*accepted) == []


def test_a_recording_passes_and_names_the_thread_only_where_it_is_used():
    chat, turns = Chat(SKILLS), []
    chat.state = replace(chat.state, name="web-7")
    for text in ("book", "one moment", "ticket", "a@example.com", "no"):
        chat.say(text)
        seen = ObservedTurn.of(chat.outcome, chat.catalog)
        turns.append(RecordedTurn({"text": text}, NOW, chat.outcome.events, seen, "web-7"))
    recorded = record_turns(turns).turns
    assert [turn.get("thread") for turn in recorded] == [None, None, None, "web-7", None]
    assert (recorded[1]["expect"]["move"], recorded[3]["expect"]["offer"]) == ("wait", "resume")
    assert failures(*recorded) == []


def test_a_test_of_an_earlier_release_checks_only_what_it_names():
    seen = replace(HANDED_OVER, said=["Sorry.", "We have lost your parcel."])
    expect = parse(Expectation, {"action": "transfer", "reply_contains": ["Sorry."]})
    assert list(differences(expect, seen)) == []


@pytest.mark.parametrize(
    ("expect", "got"),
    [
        ({"tool_arguments": {"find": {"order": {"number": 1}}}}, None),
        ({"tool_arguments": {"find": [{}, {"order": {"number": 2}}]}}, None),
        ({"tool_arguments": {"find": {"order": {"number": 3}}}}, '"number":1'),
        ({"tool_arguments": {"find": [{}]}}, ", then "),
        ({"tool_arguments": {"refund": {}}}, "no such call"),
        ({"tools_called": ["find"]}, "“find”, then “find”"),
        ({"transfer": {"priority": "HIGH"}}, "the priority “MEDIUM”"),
        ({"transfer": {"team": None}}, None),
        ({"transfer": None}, "a handover"),
        ({"buttons": ["Yes"]}, "no buttons"),
        ({"reply": "Sorry. " * 100}, "Sorry. Lost."),
    ],
)
def test_calls_buttons_and_hand_overs_are_judged(expect, got):
    found = list(differences(parse(Expectation, expect), HANDED_OVER))
    assert [got in each for _, each in found] == ([True] if got else [])

"""What turns say of moves, offers, clarifying questions and early values; the host's hand-over."""

import pytest
from django.test import Client

from executions.insights.recording import record_conversation
from executions.models import Thread, Turn
from tests.contracts.test_schema import is_described
from tests.definitions import EMAIL, ask, end, flow
from tests.executions.privacy.helpers import raw_database
from tests.executions.runtime.order_flow import executions, turns
from tests.executions.runtime.stack_flows import PIN, publish_flows, statuses

CANCEL = flow(
    "cancel my order", ask("email", "done", validation=EMAIL), end("done"), title="Cancel"
)


def hand_over(api, **fields):
    return api.request("post", "hand-over/", {"thread": "t", **fields})


def test_a_move_is_reported_by_a_turn_by_evaluate_and_by_history(api):
    assert api.say("thanks")["move"] == turns(api)[0]["move"] == "thanks"
    assert api.ok("post", "evaluate/", {"text": "thanks"})["move"] == "thanks"
    assert api.say("a parcel")["move"] is None


def test_a_clarifying_question_has_no_run_and_keeps_its_message_encrypted(api):
    api.publish("cancel", CANCEL)
    text = "do not cancel my order, sam@example.com"
    evaluated, asked = api.ok("post", "evaluate/", {"text": text}), api.say(text)
    assert (evaluated["outcome"], evaluated["clarifying"]) == ("clarify", ["cancel"])
    assert (asked["action"], asked["clarifying"], asked["execution"]) == ("ask", ["cancel"], None)
    assert "sam@" not in repr(Thread.across_organizations.get().memory)
    chosen = api.say("Cancel", choice="cancel", in_reply_to=asked["question_id"])
    assert chosen["execution"]["collected_data"] == {"email": "sam@example.com"}
    assert list(Turn.across_organizations.order_by("number").values_list("routing")) == [
        ("asked",),
        ("",),
    ]


def test_a_clarifying_question_under_a_lost_key_is_closed(api, settings):
    api.publish("cancel", CANCEL)
    asked = api.say("do not cancel my order")
    settings.SECRET_KEY = "new"
    turn = api.say("Cancel", choice="cancel", in_reply_to=asked["question_id"])
    assert (turn["action"], turn["executions"]) == ("end", [])


def test_an_early_value_is_pending_in_the_turn_and_in_history(api):
    api.publish("join", flow("join", ask("name", "email"), ask("email", validation=EMAIL)))
    pending = {"email": "sam@example.com"}
    assert api.say("join as sam@example.com")["execution"]["pending_data"] == pending
    assert executions(api)[0]["pending_data"] == pending
    run = api.say("Sam")["execution"]
    assert (run["collected_data"], run["pending_data"]) == ({"name": "Sam", **pending}, {})


@pytest.mark.parametrize("path", ["messages/", "start/"])
def test_a_time_zone_is_checked_and_kept(api, path):
    api.publish("join", flow("join", ask("name")))
    body = {"thread": "t"} | ({"skill": "join"} if path == "start/" else {"text": "join"})
    refused = api.request("post", path, body | {"time_zone": "Dubai"}).json()
    assert [error["path"] for error in refused["errors"]] == ["time_zone"]
    api.ok("post", path, body | {"time_zone": "Asia/Dubai"})
    assert Turn.across_organizations.get().request == {"time_zone": "Asia/Dubai"}


def test_a_hosts_hand_over_ends_every_run_once(api, tool):
    publish_flows(api)
    for text in ("pay", PIN, "book"):
        api.say(text)
    body = {"reason": f"Upset about {PIN}", "message_id": "m"}
    turn = hand_over(api, **body).json()
    transfer = {"code": "host", "reason": "Upset about ••••", "priority": "MEDIUM", "team": None}
    assert (turn["action"], turn["transfer"]) == ("transfer", transfer)
    assert statuses(turn["executions"]) == dict.fromkeys(["pay", "verify", "book"], "escalated")
    assert turn["execution"]["skill"] == "book"
    assert PIN.encode() not in raw_database()

    api.say("dine")
    again = hand_over(api, **body)
    assert (again.json(), again["Idempotent-Replay"]) == (turn, "true")
    assert hand_over(api, **body | {"reason": "Else"}).json()["code"] == "message_id_reused"
    assert statuses(executions(api))["dine"] == "in_progress"
    assert [each["transfer"] for each in turns(api, action="transfer")] == [transfer]


def test_a_hand_over_needs_no_earlier_message_and_no_reason(api):
    assert hand_over(api).json()["executions"] == []
    assert [each["action"] for each in turns(api)] == ["transfer"]


@pytest.mark.parametrize("text", ["join", "talk to a human", "a parcel"])
def test_an_answer_that_an_earlier_release_stored_is_repeated_whole(api, text):
    api.publish("join", flow("join", ask("name")))
    turn, stored = api.say(text, message_id="m"), Turn.across_organizations.get()
    for name in ("move", "offer", "clarifying", "executions"):
        del stored.response[name]
    for part, name in {"execution": "pending_data", "transfer": "team"}.items():
        (stored.response[part] or {}).pop(name, None)
    stored.save()
    again = api.say(text, message_id="m")
    assert again == turn | {"move": None}
    assert is_described(Client().get("/api/schema/").json(), "TurnResponse", again)
    assert turns(api)[0]["execution_ids"] == [run["id"] for run in turn["executions"]]


def test_a_conversation_of_calls_offers_and_choices_is_recorded_as_a_test_that_passes(api):
    call = {"id": "who", "type": "call_flow", "skill": "cancel", "next_step_id": "why"}
    api.publish("cancel", CANCEL)
    api.publish("outer", flow("outer", call, ask("why", "again"), call | {"id": "again"}))
    api.publish("book", flow("book", ask("seats", validation={"type": "number"})))
    asked = api.say("do not cancel my order")
    api.say("Cancel", choice="cancel", in_reply_to=asked["question_id"])
    start = {"skill": "outer", "data": {"a": 1}}
    api.say("sam@example.com")
    api.ok("post", "start/", {"thread": "t", **start})
    for text in ("book", "2", "yes", "sam@example.com", "It broke"):
        api.say(text)
    hand_over(api)
    api.say("book")

    recording = record_conversation(Thread.across_organizations.get())
    assert [turn.get("start") for turn in recording.turns] == [None] * 3 + [start] + [None] * 5
    assert "handed the customer over" in recording.shortened
    api.ok("post", "tests/", recording.as_test())
    [result] = api.ok("post", "tests/run/")["results"]
    assert result["passed"], result

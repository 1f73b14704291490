"""A sensitive answer reaches tools and conditions, and nothing else."""

import json
import logging
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from executions.models import Execution
from skills.services.text.masking import MASK, is_distinctive, mask
from skills.tools import performing
from tests.definitions import ask, call, end, flow, guidance
from tests.executions.runtime.order_flow import turns

RIGHT, MISTYPED = "739158264", "73915826"
CODE = {"regex": r"\d{9}", "extract": True}


def verifying(**question):
    same = {"field": "check.echo.code", "operator": "eq", "value_from": "code"}
    branch = {"conditions": [same], "next_step_id": "done"}
    return flow(
        "verify",
        ask("code", "name", validation=CODE, sensitive=True, **question),
        ask("name", "check", prompt="Name, for {{code}} ({{message}})?"),
        call("check", "lookup", "same", arguments={"code": "code"}),
        {"id": "same", "type": "condition", "branches": [branch]},
        end("done", "{{check.note}}"),
    )


def dump():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        return repr([cursor.execute(f"SELECT * FROM {table}").fetchall() for table in tables])


@pytest.fixture(autouse=True)
def echoing(api, tool, caplog):
    caplog.set_level(logging.DEBUG)
    tool.respond = lambda request: {
        "echo": request.json,
        "number": int(request.json["code"]),
        "note": f"Code {request.json['code']} is right.",
    }
    api.publish("verify", verifying())


@pytest.fixture
def say(api, caplog):
    """Says it, and holds that neither code is in the answer, the database or the log."""

    def checked(text, **fields):
        turn = api.say(text, **fields)
        assert MISTYPED not in json.dumps(turn) + dump() + caplog.text  # RIGHT starts with it
        return turn

    return checked


def test_a_code_mistyped_and_then_right(api, tool, say, monkeypatch):
    real_call, during_call = performing.call_tool, []
    monkeypatch.setattr(
        performing, "call_tool", lambda *a, **k: during_call.append(dump()) or real_call(*a, **k)
    )
    say("verify")
    say(MISTYPED, message_id="1", classification={"entities": {"number": MISTYPED}})
    assert say(f"it is {RIGHT}", message_id="2")["reply"] == f"Name, for {MASK} ({MASK})?"
    last = say(f"Sam, and again it is ٧٣٩١٥٨٢٦٤ or {RIGHT}")
    assert tool.requests[0].json == {"code": RIGHT}
    assert last["reply"] == f"Code {MASK} is right."
    assert last["execution"]["collected_data"]["code"] == MASK
    assert MISTYPED not in during_call[0] and "٧٣٩" not in dump()
    assert [turn["text"] for turn in turns(api)][:3] == ["verify", MASK, MASK]
    assert Execution.across_organizations.get().sealed == ""


def test_a_repeat_is_still_told_from_other_text(api, say):
    say("verify")
    first = say(RIGHT, message_id="m")
    assert say(RIGHT, message_id="m") == first
    others = [
        api.request("post", "messages/", {"thread": "t", "text": text, "message_id": "m"})
        for text in (MISTYPED, MASK)
    ]
    assert 409 in [response.status_code for response in others]


@pytest.mark.parametrize("text", ["talk to a human", "do you ship", "my order"])
def test_leaving_the_question_does_not_take_the_code_along(api, say, text):
    api.publish("shipping", guidance("ship"))
    api.publish("order", flow("order", ask("text", prefill_from=["message"])))
    say("verify")
    assert say(f"{MISTYPED} {text}")["action"] != "end"


@pytest.mark.parametrize("is_swept", [False, True])
def test_a_code_that_comes_too_late(say, is_swept):
    say("verify")
    Execution.across_organizations.update(updated_at=timezone.now() - timedelta(days=2))
    if is_swept:
        call_command("sweep")
    assert say(RIGHT)["action"] == "generate"


@pytest.mark.parametrize(
    ("text", "fields"), [(f"verify {RIGHT}", {}), ("verify", {"context": {"code": RIGHT}})]
)
def test_a_prefilled_code(api, tool, say, text, fields):
    api.publish("verify", verifying(prefill_from=["context.code", "message"]))
    say(text, **fields)
    say("Sam", **fields)
    assert tool.requests[0].json == {"code": RIGHT}


def test_a_mistyped_code_in_the_first_message(api, say):
    api.publish("verify", verifying(prefill_from=["message"]))
    assert say(f"verify {MISTYPED}")["reply"] == "code?"


def test_a_code_that_the_host_starts_the_run_with(api, tool, say):
    api.ok("post", "start/", {"thread": "t", "skill": "verify", "data": {"code": RIGHT}})
    say("Sam")
    assert tool.requests[0].json == {"code": RIGHT}


def test_a_failing_tool_that_echoes_the_code(tool, say):
    tool.answer({"detail": f"{RIGHT} is wrong", RIGHT: 1}, status=400)
    assert [say(text)["action"] for text in ("verify", RIGHT, "Sam")][-1] == "transfer"


@given(
    st.text('ab1 "/é', min_size=4).filter(
        lambda text: text == text.strip() and is_distinctive(text)
    ),
    st.text("xy-"),
)
def test_a_secret_is_hidden_wherever_it_stands(secret, around):
    hidden = f"{around}{MASK}{around}"
    assert mask({"k": [around + secret + around]}, [secret]) == {"k": [hidden]}
    assert mask(around + json.dumps(secret)[1:-1] + around, [secret]) == hidden


def test_a_short_secret_is_hidden_only_where_it_stands_alone():
    values = ["cvv 123", "123", "order 41234", 123, True]
    assert mask(values, ["123"]) == [f"cvv {MASK}", MASK, "order 41234", 123, True]


def test_a_code_is_not_cut_out_of_a_longer_number():
    texts = ["+12025550143", "code550143", "code%20550143"]
    assert mask(texts, ["550143"]) == ["+12025550143", f"code{MASK}", f"code%20{MASK}"]


@pytest.mark.parametrize(
    "texts",
    [
        ["verify", "a", "b", "c", RIGHT],
        ["verify", "cancel", "wait", RIGHT],
        ["verify", RIGHT, "Sam", RIGHT],
        [f"verify {RIGHT}", RIGHT],
        ["verify", f"my code is {MISTYPED}", "123456789", MISTYPED],
    ],
)
def test_a_code_sent_just_outside_its_question(api, say, texts):
    for text in texts:
        say(text)
    assert len(turns(api)) == len(texts)


def test_numbers_show_again_some_turns_after_a_sensitive_question(api, say):
    for text in ("verify", "cancel", "a", "b", "c", "123456789"):
        say(text)
    assert turns(api)[-1]["text"] == "123456789"


def test_a_short_rejected_attempt_spoils_nothing(say):
    *_, last = [say(text) for text in ("verify", "14", RIGHT, "at 14:00")]
    assert last["execution"]["collected_data"]["name"] == "at 14:00"

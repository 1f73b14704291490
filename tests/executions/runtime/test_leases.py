"""What happens on a thread while a tool is being called, and after its worker has died."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection
from django.utils import timezone

from executions.models import Execution, Thread
from executions.runtime import capacity, queueing, runner
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.store import ThreadKey
from skills.encryption import seal, unseal
from skills.services import turn
from skills.services.flow.tool_calls import ToolCall
from skills.services.message import Message
from skills.tools import performing
from tests.definitions import ask, call, flow, guidance
from tests.executions.channels.customers import work
from tests.executions.runtime.order_flow import ORDER_FLOW, executions, turns

pytestmark = pytest.mark.django_db(transaction=True)


class Death(BaseException):
    pass


@pytest.fixture(autouse=True)
def asked(api, tool):
    api.ok("patch", "../../tools/lookup/", {"idempotent": True})
    api.publish("order", ORDER_FLOW)
    api.say("order")


@pytest.fixture
def send(api):
    """Send a message from another thread, and get a future of the response."""

    def post(body):
        try:
            return api.request("post", "messages/", body)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        yield lambda text, **fields: pool.submit(post, {"thread": "t", "text": text, **fields})


@pytest.fixture
def die(api, monkeypatch):
    """Send the order number to a worker that dies once it has called the tool."""
    real_call = performing.call_tool

    def call_and_die(*arguments, **options):
        real_call(*arguments, **options)
        raise Death

    def send_and_die():
        with monkeypatch.context() as patch, pytest.raises(Death):
            patch.setattr(performing, "call_tool", call_and_die)
            api.say("1", message_id="m")
        end_lease()

    return send_and_die


def end_lease():
    Thread.across_organizations.update(lease_until=0)


def test_the_same_message_resumes_the_same_call(api, tool, die):
    die()
    assert api.say("1", message_id="m")["reply"] == "Order 1 is shipped."
    first, second = tool.requests
    assert (first.headers["webhook-id"], first.body) == (second.headers["webhook-id"], second.body)
    assert [turn["text"] for turn in turns(api)] == ["order", "1"]


def test_a_call_is_resumed_at_most_twice(api, tool, die):
    for _ in range(3):
        die()
    assert api.say("1", message_id="m")["transfer"]["code"] == "interrupted"
    assert len(tool.requests) == 3


def test_another_message_fails_the_run_and_a_late_retry_repeats_nothing(api, tool, die):
    die()
    turn = api.say("hello?")
    assert (turn["transfer"]["code"], turn["execution"]["status"]) == ("interrupted", "failed")
    assert api.say("1", message_id="m")["transfer"]["code"] == "interrupted"
    assert len(tool.requests) == 1
    assert sorted(turn["text"] for turn in turns(api)) == ["1", "hello?", "order"]
    assert api.say("order")["action"] == "ask"


def test_the_hand_over_tool_is_told_once_of_a_dead_turn(api, die, mock):
    api.ok("post", "../../tools/", {"name": "desk", "url": f"{mock.url}/desk"})
    api.configure(hand_over_tool="desk")
    die()
    api.say("hello?")
    api.say("1", message_id="m")
    work()
    [told] = [request.json for request in mock.requests if request.path == "/desk"]
    assert told["transfer"]["code"] == "interrupted"


def test_abandoning_after_a_death_says_that_the_outcome_is_unknown(api, die):
    die()
    assert api.ok("post", "abandon/", {"thread": "t"})["execution"]["end_reason"] == "interrupted"


def test_a_turn_that_has_lost_its_lease_stores_nothing(api, tool, send):
    release = tool.hold()
    slow = send("1")
    tool.wait_for_requests(1)
    end_lease()
    api.say("hello?")
    release.set()
    assert slow.result().json()["code"] == "thread_busy"
    (run,) = executions(api)
    assert (run["end_reason"], run["collected_data"]) == ("interrupted", {"number": "1"})


@pytest.mark.parametrize("limit", [(queueing, "WAIT_SECONDS", 0.5), (capacity.WAITING, "size", 0)])
def test_waiting_has_its_limits(api, tool, send, monkeypatch, limit):
    release = tool.hold()
    slow = send("1")
    tool.wait_for_requests(1)
    monkeypatch.setattr(*limit)
    refused = send("hello?").result()
    release.set()
    assert (refused.status_code, refused.json()["code"]) == (409, "thread_busy")
    assert refused["Retry-After"]
    assert slow.result().json()["action"] == "end"


@pytest.mark.parametrize(
    ("fields", "calls"),
    [({}, 1), ({"method": "DELETE"}, 1), ({"method": "GET"}, 2), ({"read_only": True}, 2)],
)
def test_only_a_tool_that_can_take_it_is_sent_again(api, tool, die, fields, calls):
    api.ok("patch", "../../tools/lookup/", {"idempotent": False, **fields})
    die()
    turn = api.say("1", message_id="m")
    assert turn["execution"]["end_reason"] == ("finished" if calls == 2 else "interrupted")
    assert (api.say("1", message_id="m"), len(tool.requests)) == (turn, calls)


@pytest.mark.parametrize("lapse", ["disabled", "expired"])
def test_a_run_that_has_lapsed_is_not_resumed(api, tool, die, lapse):
    die()
    if lapse == "disabled":
        api.ok("put", "skills/order/toggle/", {"enabled": False})
    else:
        Execution.across_organizations.update(updated_at=timezone.now() - timedelta(days=2))
    assert api.say("1", message_id="m")["transfer"]["code"] == "interrupted"
    assert len(tool.requests) == 1


def test_a_skill_that_is_switched_off_during_a_call_makes_no_other(api, tool, send):
    steps = ask("n", "look"), call("look", "lookup", "charge"), call("charge", "lookup")
    api.publish("pay", flow("pay", *steps))
    api.say("pay", thread="other")
    release = tool.hold()
    slow = send("1", thread="other")
    tool.wait_for_requests(1)
    api.ok("put", "skills/pay/toggle/", {"enabled": False})
    release.set()
    assert (slow.result().json()["transfer"]["code"], len(tool.requests)) == ("interrupted", 1)
    trace = turns(api, thread="other")[-1]["trace"]
    assert [event["step_id"] for event in trace if event["type"] == "tool_called"] == ["look"]


def test_a_dead_turns_message_id_is_not_resumed_with_another_choice(api, tool, die):
    die()
    body = {"thread": "t", "text": "1", "message_id": "m", "choice": "x"}
    assert api.request("post", "messages/", body).json()["code"] == "message_id_reused"


def test_a_resumed_call_that_fails_keeps_its_id_for_the_next_try(api, tool, die):
    steps = ask("n", "pay"), call("pay", "lookup", on_failure_step_id="again"), ask("again", "pay")
    api.publish("order", flow("order", *steps))
    api.ok("post", "start/", {"thread": "t", "skill": "order", "if_busy": "replace"})
    die()
    tool.answer({}, status=503)
    assert api.say("1", message_id="m")["reply"] == "again?"
    api.say("yes")
    ids = [request.headers["Idempotency-Key"] for request in tool.requests]
    assert ids == [ids[0]] * 3


def test_a_checkpoint_of_the_first_release_is_resumed(api, tool, die):
    die()
    stored = unseal(Thread.across_organizations.get().sealed_turn)
    old = {key: stored[key] for key in ("turn_id", "message", "language", "is_private", "events")}
    old |= {"delivery": {"message_id": "m", "content": "1"}, "call": stored["wait"], "resumes": 0}
    Thread.across_organizations.update(sealed_turn=seal(old))
    assert api.say("1", message_id="m")["reply"] == "Order 1 is shipped."


def test_a_wait_outside_any_run_is_checkpointed_and_recovered(api, specialist, monkeypatch):
    def guide_and_wait(*arguments):
        return replace(turn.decide(*arguments), wait=ToolCall("call", "lookup", {}))

    api.publish("ship", guidance("ship"))
    thread = ThreadKey(specialist.organization_id, specialist.id, "other")
    monkeypatch.setattr(performing, "call_tool", Mock(side_effect=Death))
    with pytest.raises(Death):
        runner.take_turn(
            thread, Message(text="ship"), IdempotencyKey.of("m", "ship"), guide_and_wait
        )
    sealed = Thread.across_organizations.get(name="other").sealed_turn
    assert "Be helpful." in Checkpoint.unsealed(sealed).guidance.prompt.text
    end_lease()
    assert api.say("hello?", "other")["transfer"]["code"] == "interrupted"
    assert [each["text"] for each in turns(api, thread="other")] == ["ship", "hello?"]

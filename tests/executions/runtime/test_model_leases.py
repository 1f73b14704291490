"""What happens on a thread while a model is being called, and after its worker has died."""

import time
from unittest.mock import Mock

import pytest
from django.db import connection

from executions.models import Thread, Waiter
from executions.runtime import capacity, queueing, store
from skills.language_models import Caller
from tests.definitions import ask, call, end, flow
from tests.executions.privacy.helpers import (
    age,
    erase,
    paused_before,
    raw_database,
    send,
    stored,
    sweep,
)
from tests.executions.runtime.order_flow import executions, turns
from tests.executions.runtime.test_leases import Death, end_lease
from tests.executions.runtime.written import PLAIN, UNMATCHED, propose_refund
from tests.mock_model import calls
from tests.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)
at_each_call = pytest.mark.parametrize("text", [UNMATCHED, "refund"], ids=["decide", "generate"])


@pytest.fixture
def die(api, provider, monkeypatch):
    def send_and_die(text):
        with monkeypatch.context() as patch, pytest.raises(Death):
            patch.setattr(Caller, "call", Mock(side_effect=Death))
            api.say(text, message_id="m")
        end_lease()

    return send_and_die


@pytest.fixture
def in_a_flow(api, provider):
    question = ask("count", "done", validation={"type": "number"}, interruptible=True)
    api.publish("count", flow("count", question, end("done", "Counted.")))
    api.say("count")


@at_each_call
def test_a_second_message_waits_however_slow_the_model(api, provider, meanwhile, monkeypatch, text):
    monkeypatch.setattr(queueing, "WAIT_SECONDS", 1)
    release = provider.hold()
    sent = [meanwhile(send, api, text, "t")]
    provider.wait_for_requests(1)
    for ahead in range(2):
        sent.append(meanwhile(send, api, f"refund {ahead}", "t"))
        wait_until(lambda ahead=ahead: Waiter.objects.count() > ahead)
    first_patience = Waiter.objects.earliest("id").until
    wait_until(lambda: time.time() > first_patience + 0.3)
    release.set()
    assert [each.result().status_code for each in sent] == [200] * 3
    assert [turn["text"] for turn in turns(api)] == [text, "refund 0", "refund 1"]


def test_waiting_behind_a_model_has_its_limit(api, provider, meanwhile, monkeypatch):
    monkeypatch.setattr(queueing, "WAIT_SECONDS", 0.2)
    monkeypatch.setattr(queueing, "MOST_SECONDS_BEHIND_A_MODEL", 0.5)
    release = provider.hold()
    meanwhile(send, api, "refund")
    provider.wait_for_requests(1)
    refused = send(api, "hello?")
    release.set()
    assert refused.json()["code"] == "thread_busy"


def test_a_yes_sent_before_the_question_is_no_consent(api, tool, provider, meanwhile):
    provider.script(calls("refund", {"order": "17"}), "What can I do?")
    release = provider.hold()
    asking = meanwhile(send, api, "refund order 17")
    provider.wait_for_requests(1)
    early = meanwhile(send, api, "yes")
    wait_until(Waiter.objects.exists)
    release.set()
    assert (asking.result().json()["action"], early.result().status_code) == ("ask", 200)
    assert tool.requests == []


def test_abandoning_a_thread_forgets_the_call_that_awaited_a_yes(api, tool, provider):
    propose_refund(api, provider)
    api.ok("post", "abandon/", {"thread": "t"})
    api.say("ok")
    assert tool.requests == []


@at_each_call
def test_no_connection_or_transaction_is_held(api, provider, monkeypatch, text):
    real, held = Caller.call, []

    def watching(*arguments):
        is_pooled = connection.vendor == "postgresql"
        held.append(connection.in_atomic_block or (is_pooled and bool(connection.connection)))
        return real(*arguments)

    monkeypatch.setattr(Caller, "call", watching)
    api.say(text)
    assert set(held) == {False}


@at_each_call
def test_an_erasure_during_a_call_leaves_nothing(api, provider, meanwhile, text):
    release = provider.hold()
    calling = meanwhile(send, api, text)
    provider.wait_for_requests(1)
    erase(api)
    release.set()
    assert calling.result().json()["code"] == "thread_erased"
    assert (stored(), len(provider.requests)) == ((0, 0, 0), 1)


@at_each_call
def test_a_new_thread_erased_just_before_its_call_makes_none(api, provider, meanwhile, text):
    with paused_before(store, "write") as arrival:
        calling = meanwhile(send, api, text)
        arrival()
        erase(api)
    assert calling.result().json()["code"] == "thread_erased"
    assert (stored(), provider.requests) == ((0, 0, 0), [])


def test_a_death_before_anything_is_decided_leaves_no_trace(api, in_a_flow, die):
    die("a baker's dozen less a few")
    assert api.say("7")["reply"] == "Counted."
    assert [turn["text"] for turn in turns(api)] == ["count", "7"]


def test_a_reply_is_resumed_at_most_twice_and_is_then_plain(api, provider, die):
    for _ in range(3):
        die("refund")
    turn = api.say("refund", message_id="m")
    assert (turn["action"], turn["reply"], turn["degraded"]) == ("reply", PLAIN, True)
    assert (len(turns(api)), provider.requests) == (1, [])


def test_a_dead_side_question_leaves_its_flow_going(api, in_a_flow, die):
    die("what about a refund?")
    assert api.say("7")["reply"] == "Counted."
    assert api.say("what about a refund?", message_id="m")["reply"].startswith(PLAIN)


def test_abandoning_after_a_dead_side_question_ends_the_run(api, in_a_flow, die):
    die("what about a refund?")
    assert api.ok("post", "abandon/", {"thread": "t"})["execution"]["end_reason"] == "stopped"
    assert [run["status"] for run in executions(api)] == ["abandoned"]


def test_a_flow_that_a_model_chose_gives_the_thread_back_if_its_tool_is_busy(
    api, provider, monkeypatch
):
    api.publish("track", flow("track", call("look", "lookup")))
    provider.script(calls("decide", {"skill": "track"}))
    monkeypatch.setattr(capacity.CALLING, "size", 0)
    assert send(api, UNMATCHED).status_code == 503
    assert Thread.across_organizations.get().lease_until is None


@at_each_call
def test_a_dead_turn_is_never_in_the_clear_and_retention_deletes_it(api, die, text):
    api.configure(retention_days=30)
    die(f"{text} for Ingeborg")
    assert b"Ingeborg" not in raw_database()
    age(31)
    sweep()
    assert stored() == (0, 0, 0)

"""A thread with several open runs: calls and digressions, as they are stored and ended."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.utils import timezone

from executions.models import Execution, Thread
from executions.runtime import store
from skillengine.management.secret_key import check_secret_key
from skills.models.plain_sql import PlainSql
from skills.services.flow.thread import SEALED
from skills.tools import performing
from tests.definitions import ask, call, call_flow, flow
from tests.executions.privacy.helpers import age, raw_database, stored, sweep
from tests.executions.runtime.order_flow import executions, turns
from tests.executions.runtime.stack_flows import NUMBER, PIN, publish_flows, statuses

ADDRESS = "sam@example.com"


@pytest.fixture(autouse=True)
def flows(api, tool):
    publish_flows(api)


def chat(api, *texts):
    return [api.say(text) for text in texts][-1]


def die_in_call(api, number, text):
    """The worker dies once the turn's call with this number has been made."""
    real_call, made = performing.call_tool, []

    def call_and_die(*arguments, **options):
        made.append(real_call(*arguments, **options))
        if len(made) == number:
            raise SystemExit
        return made[-1]

    with patch.object(performing, "call_tool", call_and_die), pytest.raises(SystemExit):
        api.say(text, message_id="m")
    Thread.across_organizations.update(lease_until=0)


def test_a_call_is_two_runs_that_share_their_first_and_last_turns(api, tool):
    first = api.say("pay")
    assert statuses(first["executions"]) == {"pay": "paused", "verify": "in_progress"}
    assert first["execution"] == first["executions"][-1]
    [caller] = executions(api, status="paused")
    assert executions(api, status="in_progress")[0]["caller_id"] == caller["id"]
    assert statuses(api.say(PIN)["executions"]) == {"verify": "in_progress"}

    last = api.say(ADDRESS)
    assert (last["reply"], last["execution"]["id"]) == (f"Paid by {ADDRESS}.", caller["id"])
    assert statuses(last["executions"]) == {"pay": "finished", "verify": "finished"}
    assert [each.json for each in tool.requests] == [{"pin": PIN}, {"pin": PIN, "to": ADDRESS}]
    for run in executions(api):
        own = api.ok("get", f"../../executions/{run['id']}/")["turns"]
        assert own == turns(api, skill=run["skill"])
        assert len(own) == {"pay": 2, "verify": 3}[run["skill"]]
        assert all(run["id"] in turn["execution_ids"] for turn in own)


def test_the_stack_keeps_its_order_when_a_run_leaves_its_middle(api):
    chat(api, "book", "dine", "fly", "book")
    assert statuses(executions(api)) == {"book": "in_progress", "dine": "paused", "fly": "paused"}
    for skill in ("fly", "dine"):
        offer = api.say("2")
        assert (offer["action"], offer["offer"]) == ("end", "resume")
        assert executions(api, status="in_progress") == []
        back = api.say("", choice="yes", in_reply_to=offer["question_id"])
        assert statuses(back["executions"]) == {skill: "in_progress"}


def test_an_answer_above_paused_runs_writes_only_its_own_and_encrypts_nothing(api):
    api.publish("form", flow("form", ask("a", "b", validation=NUMBER), ask("b")))
    chat(api, "book", "dine", "form")
    statements = []
    with connection.execute_wrapper(lambda run, *it: statements.append(it[0]) or run(*it)):
        assert api.say("7")["reply"] == "b?"
    assert len(statements) == 7
    assert not Execution.across_organizations.exclude(sealed="").exists()
    assert Thread.across_organizations.get().memory.keys().isdisjoint(SEALED)


def test_reading_a_thread_passes_none_of_its_ended_runs():
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by its statistics.")
    plan = PlainSql().run(
        f"EXPLAIN QUERY PLAN {store._READ}", dict.fromkeys(re.findall(r":(\w+)", store._READ))
    )
    assert "open_runs_of_a_thread" in repr(plan)


def test_a_paused_runs_secret_is_encrypted_and_outlives_its_key(api, tool, settings):
    chat(api, "pay", PIN, "book")
    assert PIN.encode() not in raw_database()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    check_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    assert chat(api, "2", "yes", ADDRESS)["reply"] == f"Paid by {ADDRESS}."
    assert [each.json["pin"] for each in tool.requests] == [PIN, PIN]
    assert set(Execution.across_organizations.values_list("sealed", flat=True)) == {""}


def test_a_paused_run_under_a_lost_key_hands_over_only_when_it_is_resumed(api, tool, settings):
    chat(api, "pay", PIN, "book")
    settings.SECRET_KEY = "new"
    assert api.say("2")["offer"] == "resume"
    assert api.say("yes")["transfer"]["code"] == "broken_definition"
    assert (tool.requests, executions(api, status="paused")) == ([], [])


@pytest.mark.parametrize("number", [1, 2], ids=["in the called flow", "back in the caller"])
def test_a_retry_after_a_death_goes_on_with_the_whole_stack(api, tool, number):
    api.ok("patch", "../../tools/lookup/", {"idempotent": True})
    chat(api, "book", "pay", PIN)
    die_in_call(api, number, ADDRESS)
    turn = api.say(ADDRESS, message_id="m")
    assert (turn["messages"][0]["text"], turn["offer"]) == (f"Paid by {ADDRESS}.", "resume")
    assert statuses(turn["executions"]) == {"verify": "finished", "pay": "finished"}
    assert statuses(executions(api))["book"] == "paused"
    ids = [each.headers["Idempotency-Key"] for each in tool.requests]
    assert (len(ids), len(set(ids)), ids[number - 1]) == (3, 2, ids[number])
    assert {each.json["pin"] for each in tool.requests} == {PIN}
    assert PIN.encode() not in raw_database()


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("messages/", {"text": ADDRESS, "message_id": "m"}),
        ("messages/", {"text": "hello?"}),
        ("hand-over/", {}),
        ("abandon/", {}),
    ],
)
def test_a_call_that_cannot_be_sent_again_ends_the_whole_stack(api, tool, number, path, body):
    chat(api, "book", "pay", PIN)
    die_in_call(api, number, ADDRESS)
    assert api.ok("post", path, {"thread": "t", **body})["execution"]["end_reason"] == "interrupted"
    assert statuses(executions(api)) == {
        "book": "escalated",
        "pay": "interrupted",
        "verify": "interrupted" if number == 1 else "finished",
    }
    assert api.say(ADDRESS, message_id="m")["transfer"]["code"] == "interrupted"
    assert len(tool.requests) == number


def test_a_called_flow_calls_no_more_once_its_caller_is_taken_down(api, tool):
    api.publish("inner", flow("inner", call("a", "lookup", "b"), call("b", "lookup")))
    api.publish("outer", flow("outer", call_flow("inner", "inner")))
    real_call = performing.call_tool

    def take_down_and_call(*arguments, **options):
        api.ok("put", "skills/outer/toggle/", {"enabled": False})
        return real_call(*arguments, **options)

    with patch.object(performing, "call_tool", take_down_and_call):
        turn = api.say("outer")
    assert statuses(turn["executions"]) == {"outer": "interrupted", "inner": "interrupted"}
    assert len(tool.requests) == 1


@pytest.mark.parametrize("last", [[], ["2"]], ids=["one in progress", "all paused"])
def test_abandon_ends_every_run(api, last):
    chat(api, "pay", "book", *last)
    top = api.ok("post", "abandon/", {"thread": "t"})["execution"]
    assert (top["skill"], top["end_reason"]) == ("verify" if last else "book", "stopped")
    assert all(run["completed_at"] for run in executions(api))
    assert api.say("yes")["executions"] == []


def test_the_sweep_ends_a_caller_with_the_flow_that_it_called_and_no_sooner(api):
    long_ago, runs = timezone.now() - timedelta(days=2), Execution.across_organizations
    chat(api, "pay", "book", "dine")
    runs.filter(skill__slug="pay").update(updated_at=long_ago)
    assert sweep() == ["Runs ended: 0"]
    runs.filter(skill__slug="verify").update(updated_at=long_ago)
    assert sweep() == ["Runs ended: 2"]
    expected = {"pay": "expired", "verify": "expired", "book": "paused", "dine": "in_progress"}
    assert statuses(executions(api)) == expected
    assert api.say("2")["offer"] == "resume"

    api.ok("delete", "skills/book/")
    assert sweep() == ["Runs ended: 1"]
    assert api.say("yes")["executions"] == []


def test_retention_keeps_a_paused_run_and_forgets_the_answers_of_those_it_deletes(api):
    api.configure(retention_days=1, flow_timeout_minutes=100_000)
    chat(api, "pay", PIN, "book", "4242")
    assert "4242" in repr(Thread.across_organizations.get().memory)
    age(2)
    sweep()
    assert statuses(executions(api)) == {"pay": "paused", "verify": "paused"}
    assert "4242" not in repr(Thread.across_organizations.get().memory)
    assert chat(api, "yes", ADDRESS)["reply"] == f"Paid by {ADDRESS}."
    age(2)
    sweep()
    assert stored() == (0, 0, 0)


def test_erasing_takes_every_run_and_what_the_thread_remembers(api):
    chat(api, "pay", "book", "4242", "dine")
    api.ok("post", "erase/", {"thread": "t"})
    assert stored() == (0, 0, 0)
    assert chat(api, "book", "2")["offer"] is None

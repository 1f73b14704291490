from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from executions.models import Execution
from skills.models import Version
from tests.definitions import EMAIL, ask, end, flow
from tests.executions.runtime.order_flow import executions, turns


def sign_up(**question):
    prompt = {"en": "Your e-mail?", "ar": "ما بريدك؟"}
    return flow(
        "join",
        ask("email", "done", prompt=prompt, validation=EMAIL, **question),
        end("done", {"en": "Thanks, {{email}}.", "ar": "شكرًا {{email}}"}),
        end("sorry", "Another time."),
    )


def ending(turn):
    return turn["action"], turn["execution"]["status"], turn["execution"]["end_reason"]


@pytest.fixture
def asked(api):
    api.publish("join", sign_up())
    return api.say("join")


def test_a_run_finishes_on_the_version_it_started_on(api, asked):
    api.publish("join", flow("join", ask("phone")))
    old, new = api.say("a@example.com"), api.say("join")
    assert (old["reply"], old["execution"]["version"]) == ("Thanks, a@example.com.", 1)
    assert (new["reply"], new["execution"]["version"]) == ("phone?", 2)


def test_a_run_whose_own_version_is_corrupt_is_handed_over(api, asked):
    api.publish("join", flow("join", ask("phone")))
    Version.across_organizations.filter(number=1).update(definition={"steps": 1})
    assert ending(api.say("a@example.com")) == ("transfer", "failed", "broken_definition")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("talk to a human", ("transfer", "abandoned", "escalated")),
        ("أريد التحدث مع موظف", ("transfer", "abandoned", "escalated")),
        ("请转人工", ("transfer", "abandoned", "escalated")),
        ("cancel", ("end", "abandoned", "cancelled")),
        ("الغاء", ("end", "abandoned", "cancelled")),
    ],
)
def test_a_customer_can_leave_a_question(api, asked, text, expected):
    turn = api.say(text)
    assert ending(turn) == expected
    assert turn["reply"] and turn["question_id"] is None
    assert api.say("a@example.com")["execution"] is None


def test_bad_bad_good_is_accepted(api, asked):
    for _ in range(2):
        assert api.say("bad")["reply"] == "Sorry, I didn't understand that.\n\nYour e-mail?"
    assert ending(api.say("a@example.com")) == ("end", "completed", "finished")


@pytest.mark.parametrize(
    ("failure_step", "expected"),
    [
        ("sorry", ("end", "completed", "finished")),
        (None, ("transfer", "failed", "attempts_exhausted")),
    ],
)
def test_bad_bad_bad_goes_to_the_failure_step_or_to_a_person(api, failure_step, expected):
    api.publish("join", sign_up(on_failure_step_id=failure_step))
    *_, last = [api.say(text) for text in ("join", "bad", "bad", "bad")]
    assert ending(last) == expected
    assert (last["reply"] == "Another time.") == bool(failure_step)


def test_an_arabic_flow_goes_on_in_arabic_after_an_address(api):
    api.publish("join", {**sign_up(), "trigger": {"keywords": ["اشتراك"]}})
    assert api.say("أريد الاشتراك")["reply"] == "ما بريدك؟"
    turn = api.say("a@example.com")
    assert (turn["language"], turn["reply"]) == ("ar", "شكرًا a@example.com")


def test_a_run_whose_skill_is_no_longer_live_is_stopped_and_the_message_routed_afresh(api, asked):
    api.ok("post", "skills/join/unpublish/")
    api.publish("other", flow("example", ask("a")))
    turn = api.say("a@example.com")
    assert turn["execution"]["skill"] == "other"
    assert [run["end_reason"] for run in executions(api, skill="join")] == ["stopped"]


def test_abandon(api, asked):
    assert api.ok("post", "abandon/", {"thread": "t"})["execution"]["end_reason"] == "stopped"
    assert api.ok("post", "abandon/", {"thread": "t"}) == {"execution": None}
    assert api.ok("post", "abandon/", {"thread": "unknown"}) == {"execution": None}
    assert executions(api)[0]["completed_at"]


def test_sweep_ends_only_the_runs_that_have_lapsed(api, asked):
    Execution.across_organizations.update(updated_at=timezone.now() - timedelta(days=1))
    api.publish("gone", flow("gone", ask("a")))
    api.say("gone", thread="gone")
    api.ok("delete", "skills/gone/")
    api.say("join", thread="fresh")
    call_command("sweep")
    reasons = {run["thread"]: run["end_reason"] for run in executions(api)}
    assert reasons == {"t": "expired", "gone": "stopped", "fresh": None}


def test_a_repeat_gets_the_same_answer_and_changes_nothing(api, asked):
    body = {"thread": "t", "text": "bad", "message_id": 7}
    first, *repeats = [api.request("post", "messages/", body) for _ in range(4)]
    assert "Idempotent-Replay" not in first
    assert all(r.content == first.content and r["Idempotent-Replay"] == "true" for r in repeats)
    assert len(turns(api)) == 2
    reused = api.request("post", "messages/", {**body, "message_id": "7", "text": "other"})
    assert (reused.status_code, reused.json()["code"]) == (409, "message_id_reused")
    assert api.say("other", thread="another", message_id=7)["action"] == "generate"


def test_the_history_has_the_run_and_its_turns(api, asked):
    api.say("a@example.com")
    run = api.ok("get", f"../../executions/{asked['execution']['id']}/")
    assert (run["status"], run["collected_data"]) == ("completed", {"email": "a@example.com"})
    assert [turn["text"] for turn in run["turns"]] == ["join", "a@example.com"]
    assert [event["type"] for event in run["turns"][1]["trace"]] == [
        "answer_accepted", "step_entered", "said", "run_ended",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("change", "limit"),
    [
        ({"text": "x" * 20_001}, "20,000"),
        ({"thread": "x" * 256}, "255"),
        ({"message_id": "x" * 256}, "255"),
    ],
)
def test_a_limit_is_named(api, change, limit):
    response = api.request("post", "messages/", {"thread": "t", "text": "", **change})
    assert response.status_code == 400
    assert limit in response.json()["detail"]

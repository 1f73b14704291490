import pytest

from tests.definitions import ask, flow, guidance
from tests.executions.runtime.order_flow import executions


@pytest.fixture(autouse=True)
def survey(api):
    steps = (
        ask("score", "why", validation={"type": "number"}),
        ask("why", prompt="Why {{score}}, {{name}}?"),
    )
    api.publish("survey", {"name": "Survey", "steps": list(steps)})


def start(api, **fields):
    return api.request("post", "start/", {"thread": "t", "skill": "survey", **fields})


def test_the_host_starts_a_flow_that_has_no_trigger(api):
    turn = start(api, language="ar").json()
    assert (turn["action"], turn["reply"], turn["language"]) == ("ask", "score?", "ar")
    assert api.say("5")["execution"]["collected_data"] == {"score": 5}


@pytest.mark.parametrize(("score", "reply"), [(4, "Why 4, Sam?"), ("many", "score?")])
def test_a_valid_answer_that_is_collected_already_is_not_asked_for(api, score, reply):
    assert start(api, data={"score": score, "name": "Sam"}).json()["reply"] == reply


def test_a_busy_thread_is_refused_unless_its_run_is_to_be_replaced(api):
    api.publish("other", flow("go", ask("a")))
    api.say("go")
    assert start(api).json()["code"] == "run_in_progress"
    assert start(api, if_busy="replace").json()["execution"]["skill"] == "survey"
    assert {run["skill"]: run["end_reason"] for run in executions(api)} == {
        "other": "switched",
        "survey": None,
    }


def test_a_start_is_repeated_like_a_message(api):
    first, again = start(api, message_id="m"), start(api, message_id="m")
    assert (again.content, again["Idempotent-Replay"]) == (first.content, "true")
    api.say("5", message_id="n")
    assert start(api, message_id="n").json()["code"] == "message_id_reused"


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"skill": "unknown"}, 404),
        ({"skill": "advice"}, 400),
        ({"data": {"context": 1}}, 400),
        ({"data": {"big": "x" * 1_100_000}}, 413),
    ],
)
def test_what_cannot_be_started(api, fields, status):
    api.publish("advice", guidance("x"))
    assert start(api, **fields).status_code == status
    assert executions(api) == []

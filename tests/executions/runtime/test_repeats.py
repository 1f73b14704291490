"""What is a repeat of a request, and what a repeat may do."""

import pytest

from executions.models import Turn
from tests.definitions import ask, call, flow, guidance
from tests.executions.runtime.order_flow import turns

YES_NO = {"type": "yes_no"}


def code_of(api, route, **body):
    response = api.request("post", route, {"thread": "t", "message_id": "m", **body})
    return "replay" if response.get("Idempotent-Replay") else response.json().get("code")


@pytest.mark.parametrize("first", ["yes", None])
def test_the_same_message_id_with_another_choice_is_refused(api, first):
    api.publish("f", flow("go", ask("a", validation=YES_NO)))
    api.say("go")
    api.say("", message_id="m", choice=first)
    assert turns(api)[-1]["choice"] == first
    for choice in ("yes", "no", True, None):
        expected = "replay" if choice == first else "message_id_reused"
        assert code_of(api, "messages/", text="", choice=choice) == expected


def test_a_press_that_the_first_release_stored_is_still_a_repeat(api):
    api.say("Yes", message_id="m", choice="yes")
    Turn.across_organizations.update(details_checksum="", request={})
    assert code_of(api, "messages/", text="Yes", choice="yes") == "replay"


def test_the_same_start_with_other_data_is_refused(api):
    api.publish("f", flow("go", ask("a")))
    assert code_of(api, "start/", skill="f", data={"amount": 50, "to": "Sam"}) is None
    assert code_of(api, "start/", skill="f", data={"to": "Sam", "amount": 50}) == "replay"
    for data in ({"amount": 60, "to": "Sam"}, {}):
        assert code_of(api, "start/", skill="f", data=data) == "message_id_reused"


@pytest.mark.parametrize(("idempotent", "calls"), [(True, 2), (False, 1)])
def test_trying_again_after_a_time_out(api, tool, idempotent, calls):
    api.ok("patch", "../../tools/lookup/", {"timeout_seconds": 0.5, "idempotent": idempotent})
    pay = call("pay", "lookup", on_failure_step_id="again")
    api.publish("f", flow("go", pay, ask("again", "pay", validation=YES_NO)))
    release = tool.hold()
    assert api.say("go")["reply"] == "again?"
    release.set()
    assert api.say("yes")["action"] == ("end" if idempotent else "transfer")
    ids = [request.headers["Idempotency-Key"] for request in tool.requests]
    assert ids == [ids[0]] * calls


@pytest.fixture
def call_tool(api, tool):
    api.publish("g", guidance("go", tools=["lookup"]))
    offered = {"name": "lookup", "source_refs": api.say("go")["source_refs"]}
    return lambda **body: api.ok("post", "call-tool/", offered | body)


@pytest.mark.parametrize(("idempotent", "calls"), [(True, 2), (False, 1)])
def test_a_hosts_retry_reaches_only_a_tool_that_can_take_it(
    api, tool, call_tool, idempotent, calls
):
    api.ok("patch", "../../tools/lookup/", {"idempotent": idempotent})
    assert [call_tool(call_id="c")["ok"] for _ in range(2)] == [True, idempotent]
    assert len(tool.requests) == calls
    assert call_tool(call_id="c", arguments={"n": 2})["ok"] and call_tool(call_id="d")["ok"]


def test_a_host_may_retry_a_call_that_plainly_failed(tool, call_tool):
    tool.answer({}, status=503)
    assert not call_tool(call_id="c")["ok"]
    tool.answer({})
    assert call_tool(call_id="c")["ok"]


def test_a_models_arguments_must_fit_the_schema(api, tool, call_tool):
    schema = {"properties": {"amount": {"maximum": 100}}}
    api.ok("patch", "../../tools/lookup/", {"parameters": schema})
    answer = call_tool(arguments={"amount": 99999, "admin": True})
    assert (answer["ok"], tool.requests) == (False, [])
    assert "maximum of 100" in answer["result"]["error"]

import pytest

from executions.runtime import capacity
from skills.services import limits
from skills.services.flow.phrases import PHRASES
from tests.definitions import call, end, flow
from tests.executions.runtime.order_flow import ORDER_FLOW, executions, turns
from tests.mock_tool import MockTool


def test_an_answer_is_echoed_and_sent_exactly_as_typed(api, tool):
    typed = '{{context.plan}} "a\\b"'
    api.publish("order", ORDER_FLOW)
    api.say("order", context={"plan": "pro"})
    assert api.say(typed)["reply"] == f"Order {typed} is shipped."
    assert tool.requests[0].json == {"number": typed, "source": "bot"}


@pytest.mark.parametrize("failure_step", ["sorry", None])
@pytest.mark.parametrize(
    ("fault", "status"), [("timeout", None), ("error", 500), ("redirect", 307), ("unlisted", None)]
)
def test_a_failing_tool_goes_to_the_failure_step_or_to_a_person(
    api, tool, fault, status, failure_step
):
    with MockTool() as unlisted:
        match fault:
            case "timeout":
                api.ok("patch", "../../tools/lookup/", {"timeout_seconds": 0.2})
                tool.hold()
            case "error":
                tool.answer({"trace": "internal"}, status=500)
            case "redirect":
                tool.redirect(unlisted.url)
            case "unlisted":
                api.ok("patch", "../../tools/lookup/", {"url": unlisted.url})
        step = call("found", "lookup", on_failure_step_id=failure_step)
        api.publish("order", flow("order", step, end("sorry", "Try later.")))
        turn = api.say("order")
        assert unlisted.requests == []
    stored = turn["execution"]["collected_data"]["found"]
    assert (set(stored), stored["status"]) == ({"error", "status", "body"}, status)
    if failure_step:
        assert (turn["action"], turn["reply"]) == ("end", "Try later.")
    else:
        assert (turn["transfer"]["code"], turn["reply"]) == (
            "tool_failed",
            PHRASES["apology"]["en"],
        )
        assert "lookup" in executions(api)[0]["failed_reason"]


def double(arguments):
    return arguments["n"] * 2


def test_a_python_function_is_a_tool(api, settings):
    settings.SKILLENGINE_PYTHON_TOOLS = {"double": f"{__name__}.double"}
    api.add_tool("twice", function="double")
    step = call("r", "twice", arguments={"n": "context.n"}, tool_result_message="{{r}}")
    api.publish("f", flow("go", step))
    assert api.say("go", context={"n": 21})["reply"] == "42"


def test_a_run_on_an_old_version_cannot_call_a_tool_unbound_since(api, tool):
    api.publish("order", ORDER_FLOW)
    api.say("order")
    api.publish("order", flow("order", end("done")))
    api.configure(tools=[])
    assert api.say("1")["transfer"]["code"] == "tool_failed"
    assert tool.requests == []


def test_a_turns_calls_share_one_allowance_of_time(api, tool, monkeypatch):
    monkeypatch.setattr(limits, "TURN_TOOL_SECONDS", 0.2)
    tool.hold()
    second = call("b", "lookup", arguments={"n": {"value": 2}})
    api.publish("f", flow("go", call("a", "lookup", on_failure_step_id="b"), second))
    assert "seconds for tools" in api.say("go")["execution"]["collected_data"]["b"]["error"]


def test_past_the_share_for_tools_nothing_is_done(api, tool, monkeypatch):
    api.publish("order", ORDER_FLOW)
    api.say("order")
    monkeypatch.setattr(capacity.CALLING, "size", 0)
    response = api.request("post", "messages/", {"thread": "t", "text": "1"})
    assert (response.status_code, response["Retry-After"]) == (503, "1")
    assert (tool.requests, len(turns(api))) == ([], 1)
    assert executions(api)[0]["current_step_id"] == "number"

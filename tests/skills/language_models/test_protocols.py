from skills.services.brain.calls import Exchange
from skills.services.flow.tool_calls import ToolOffer
from tests.mock_model import calls


def test_a_tool_call_and_its_result(provider, server, ask):
    tools = [ToolOffer("lookup", "Finds an order.", None)]
    server.script(calls("lookup", {"id": 7}), "It has shipped.")
    first = ask(tools=tools).answer
    (request,) = first.requests
    assert (request.name, request.arguments) == ("lookup", {"id": 7})
    result = ask(tools=tools, exchanges=[Exchange(first, {request.id: "shipped"})])
    assert result.answer.text == "It has shipped."
    assert server.asked[-1].tool_results == ["shipped"]
    server.answer(status=500)
    assert "status 500" in ask().error

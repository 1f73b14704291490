"""What goes over the wire to each provider, and how its answers are read."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, permutations

import pytest

from skills.language_models import prepare
from skills.language_models.answers import without_reasoning
from skills.language_models.attempting import attempt
from skills.services.brain.calls import Exchange, HistoryMessage, ModelAnswer, ModelCall
from skills.services.flow.tool_calls import ToolOffer
from tests.mock_model import Says, calls, chat_body, messages_body, responses_body
from tests.mock_tool import Answer
from tests.skills.language_models.conftest import KEY, PROVIDERS

SCHEMA = {"type": "object", "properties": {"id": {"type": "integer"}}}
LOOKUP = [ToolOffer("lookup", "Finds an order.", SCHEMA)]
QUESTION = "Where is my order?"
ARGUMENTS = '{"id":7}'


def after_a_tool_call(ask, result="shipped"):
    """Ask, answer the model's one request, and ask again."""
    first = ask(tools=LOOKUP).answer
    (request,) = first.requests
    stored = ModelAnswer(first.text, first.requests, json.loads(json.dumps(first.raw)))
    return request, ask(tools=LOOKUP, exchanges=[Exchange(stored, {request.id: result})])


def test_a_reply_with_its_tokens(provider, server, ask):
    server.script("  It has shipped. 已发货\n")
    result = ask()
    assert (result.answer, result.error) == (ModelAnswer("It has shipped. 已发货"), None)
    (made,) = result.attempts
    assert (made.model, made.input_tokens, made.output_tokens, made.error) == ("main", 11, 7, None)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert (server.asked[0].system, server.asked[0].texts) == ("Be brief.", [("user", QUESTION)])
    assert not {"tools", "temperature", "stream"} & server.asked[0].body.keys()


def test_chat_completions_on_the_wire(server, specialist, ask):
    server.connect(specialist)
    body = chat_body(calls("lookup", {"id": 7}))
    (choice,) = body["choices"]
    signature = {"google": {"thought_signature": "c2ln"}}
    choice["finish_reason"] = "stop"  # as Gemini does
    choice["message"] |= {"reasoning_content": "I should look.", "annotations": []}
    choice["message"]["tool_calls"][0] |= {"id": "c1", "index": 0, "extra_content": signature}
    server.script(body, "Shipped.")

    request, result = after_a_tool_call(ask)

    assert (request.name, request.arguments, result.answer.text) == (
        "lookup",
        {"id": 7},
        "Shipped.",
    )
    call = {"id": "c1", "type": "function", "function": {"name": "lookup", "arguments": ARGUMENTS}}
    tool = {"name": "lookup", "description": "Finds an order.", "parameters": SCHEMA}
    assert server.requests[1].path == "/v1/chat/completions"
    assert "Authorization" not in server.requests[1].headers
    assert server.requests[1].json == {
        "model": "mock-1",
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": QUESTION},
            {
                "role": "assistant",
                "content": None,
                "reasoning_content": "I should look.",
                "tool_calls": [call | {"extra_content": signature}],
            },
            {"role": "tool", "tool_call_id": "c1", "content": "shipped"},
        ],
        "tools": [{"type": "function", "function": tool}],
    }


def test_responses_on_the_wire(server, specialist, ask):
    server.connect(specialist, provider="openai", api_key=KEY)
    body = responses_body(calls("lookup", {"id": 7}))
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "gAAA"}
    body["output"][0] |= {"id": "fc_1", "call_id": "c1"}
    body["output"][:0] = [reasoning, {"type": "reasoning", "id": "rs_2", "summary": []}]
    server.script(body, "Shipped.")

    request, result = after_a_tool_call(ask)

    assert (request.name, request.arguments, result.answer.text) == (
        "lookup",
        {"id": 7},
        "Shipped.",
    )
    tool = {"name": "lookup", "description": "Finds an order.", "parameters": SCHEMA}
    assert server.requests[1].path == "/v1/responses"
    assert server.requests[1].json == {
        "model": "mock-1",
        "instructions": "Be brief.",
        "store": False,
        "input": [
            {"role": "user", "content": QUESTION},
            reasoning,
            {"type": "function_call", "call_id": "c1", "name": "lookup", "arguments": ARGUMENTS},
            {"type": "function_call_output", "call_id": "c1", "output": "shipped"},
        ],
        "tools": [{"type": "function", "strict": False, **tool}],
    }


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_anthropic_on_the_wire(server, specialist, ask, ending):
    server.connect(specialist, provider="anthropic", api_key=KEY, base_url=server.url + ending)
    body = messages_body(calls("lookup", {"id": 7}, text="One moment."))
    thinking = {"type": "thinking", "thinking": "I should look.", "signature": "c2ln"}
    body["content"].insert(0, thinking)
    server.script(body, "Shipped.")

    request, result = after_a_tool_call(ask)

    assert (request.name, request.arguments, result.answer.text) == (
        "lookup",
        {"id": 7},
        "Shipped.",
    )
    sent = server.requests[1]
    assert (sent.path, sent.headers["x-api-key"]) == ("/v1/messages", KEY)
    assert sent.headers["anthropic-version"] == "2023-06-01"
    shipped = {"type": "tool_result", "tool_use_id": request.id, "content": "shipped"}
    assert sent.json == {
        "model": "mock-1",
        "max_tokens": 4096,
        "system": "Be brief.",
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": QUESTION}]},
            {"role": "assistant", "content": body["content"]},
            {"role": "user", "content": [shipped]},
        ],
        "tools": [{"name": "lookup", "description": "Finds an order.", "input_schema": SCHEMA}],
    }


def test_anthropic_is_told_of_tools_that_are_used_up(server, specialist, ask):
    server.connect(specialist, provider="anthropic")
    server.script(calls("lookup"), "Shipped.")
    ask(exchanges=[Exchange(ask(tools=LOOKUP).answer)])
    assert server.asked[1].tool_names == ["lookup"]
    assert server.asked[1].body["tool_choice"] == {"type": "none"}


@pytest.mark.parametrize(("first", "second"), list(permutations(PROVIDERS, 2)))
def test_the_fallback_takes_over_in_the_middle_of_tool_calls(
    server, specialist, ask, first, second
):
    server.connect(specialist, provider=first)
    server.connect(specialist, "spare", setting="fallback_model", provider=second)
    server.script(calls("lookup", {"id": 7}), Answer(status=503), "Shipped.")

    request, result = after_a_tool_call(ask)

    assert (result.answer.text, result.error) == ("Shipped.", None)
    assert [(each.model, bool(each.error)) for each in result.attempts] == [
        ("main", True),
        ("spare", False),
    ]
    assert server.asked[2].tool_results == ["shipped"]
    sent = server.requests[2].body.decode()
    asked_with, answered_with = re.findall(r'id": ?"([A-Za-z0-9]{9})"', sent)
    assert asked_with == answered_with
    assert request.id not in sent


def test_history_starts_with_the_user_alternates_and_has_nothing_empty(provider, server, ask):
    said = [
        ("assistant", "Welcome"),
        ("customer", "hi"),
        ("assistant", " "),
        ("customer", "anyone?"),
        ("assistant", "Yes."),
        ("assistant", "Ask away."),
        ("customer", "ok"),
    ]
    history = [HistoryMessage(*each) for each in said]
    refused = Exchange(ModelAnswer("Call 555."), note="Leave out the number.")

    assert ask(history=history, exchanges=[refused]).history == history

    texts = server.asked[0].texts
    assert texts[0][0] == "user" and all(one[0] != other[0] for one, other in pairwise(texts))
    assert [text for _, text in texts[1:]] == [
        "Welcome",
        "hi\n\nanyone?",
        "Yes.\n\nAsk away.",
        f"ok\n\n{QUESTION}",
        "Call 555.",
        "Leave out the number.",
    ]


def test_only_as_much_history_is_sent_as_the_call_asks_for(server, specialist):
    server.connect(specialist)
    history = [HistoryMessage("customer", "one"), HistoryMessage("assistant", "two")]
    for length in (0, 1):
        caller = prepare(specialist.organization_id, specialist.id, specialist.settings)
        result = caller.call(ModelCall("decide", "", "", history_length=length), history)
        assert result.history == history[2 - length :]
        assert all(text.strip() and "one" not in text for _, text in server.asked[-1].texts)


@pytest.mark.parametrize("name", ["7-day_forecast", "-", "look up.v2", "查询", "x" * 70])
def test_a_tool_with_an_odd_name_and_no_parameters(provider, server, ask, name):
    server.script(lambda asked: calls(asked.tool_names[0]))
    (request,) = ask(tools=[ToolOffer(name, "", None)]).answer.requests
    assert (request.name, request.arguments) == (name, {})
    assert re.fullmatch(r"[A-Za-z_][\w-]{0,63}", server.asked[0].tool_names[0], re.ASCII)
    assert '{"type":"object","properties":{}}' in server.requests[0].body.decode()


def test_alternatives_at_the_top_of_a_schema_become_its_properties(server, specialist, ask):
    server.connect(specialist)
    either = {"anyOf": [SCHEMA, {"properties": {"email": {"type": "string"}}}, True]}
    ask(tools=[ToolOffer("lookup", "", either)])
    assert server.asked[0].body["tools"][0]["function"]["parameters"] == {
        "type": "object",
        "properties": {"id": {"type": "integer"}, "email": {"type": "string"}},
    }


@pytest.mark.parametrize("broken", ['{"id": 7', "[7]", '"7"', '{"id": NaN}', "[" * 5_000])
def test_broken_arguments_are_reported_and_not_sent_back(provider, server, ask, broken):
    server.script(calls("lookup", broken), "Sorry.")
    request, result = after_a_tool_call(ask, "These are not JSON.")
    assert (request.arguments, result.answer.text) == (None, "Sorry.")
    assert re.search(r'"arguments":"{}"|"input":{}', server.requests[1].body.decode())


def test_requests_without_ids_of_their_own_are_given_some(server, specialist, ask):
    server.connect(specialist)
    body = chat_body(Says(requests=[("lookup", "")] * 3))
    for call, call_id in zip(
        body["choices"][0]["message"]["tool_calls"], ["a", "a", None], strict=True
    ):
        call["id"] = call_id
    server.script(body)
    first = ask(tools=LOOKUP).answer
    second = ask(tools=LOOKUP, exchanges=[Exchange(first)]).answer
    assert len({each.id for each in first.requests + second.requests}) == 6
    assert [each.arguments for each in first.requests] == [{}] * 3


@pytest.mark.parametrize(
    "text",
    [
        "<think>Hm.</think>\n\nYes.",
        "Hm, only the end is marked.</think>Yes.",
        "<think>One.</think> Two. </THINK> Yes.",
        "<thinking>Hm.</thinking>Yes.<think>And then it stopped",
        "[THINK]Hm.[/THINK]Yes.",
    ],
)
def test_reasoning_is_dropped(text):
    assert without_reasoning(text) == "Yes."


def test_reasoning_in_parts_of_its_own_is_dropped(server, specialist, ask):
    server.connect(specialist)
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    content = [thinking, {"type": "text", "text": "Hm.</think>Yes\x00."}]
    server.script({"choices": [{"message": {"content": content, "reasoning": "Hm."}}]})
    result = ask()
    assert (result.answer.text, result.attempts[0].input_tokens) == ("Yes.", None)


def test_nothing_of_the_environment_is_sent(provider, server, ask, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        for maker in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{maker}_{name}", "ambient")
            monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "Authorization: ambient\nX-A: ambient")
            monkeypatch.setenv(f"{maker}_BASE_URL", f"{server.url}/ambient")
    monkeypatch.setenv("ALL_PROXY", server.url)
    assert ask().answer
    (request,) = server.requests
    assert request.path.startswith("/v1/")
    assert "ambient" not in str(request.headers)


def test_fifty_threads_each_get_their_own_answer(provider, server, specialist):
    (connection,) = prepare(
        specialist.organization_id, specialist.id, specialist.settings
    ).connections
    server.script(lambda asked: f"About {asked.last_text}")
    release = server.hold()
    with ThreadPoolExecutor(50) as pool:
        made = [
            pool.submit(attempt, connection, ModelCall("generate", "", str(number)), [])
            for number in range(50)
        ]
        server.wait_for_requests(50, seconds=30)
        release.set()
    assert [each.result().answer.text for each in made] == [f"About {n}" for n in range(50)]

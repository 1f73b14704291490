"""Chat Completions, which every compatible server speaks a little differently.

No length limit or temperature is sent, since each spelling of them is refused somewhere.
"""

from collections.abc import Iterator
from typing import Any

from skills.language_models import errors
from skills.language_models.answers import Completion, SentRequest, token_count
from skills.language_models.prompts import Message, Prompt
from skills.language_models.providers import Endpoint
from skills.language_models.providers.openai_client import client_for
from skills.services.validation.cleaning import to_json

# Gemini, DeepSeek and OpenRouter refuse a tool's result unless these come back with its request.
_STATE = ("extra_content", "reasoning_content", "reasoning_details")
_FAULTS = {
    "length": errors.CUT_OFF,
    "model_length": errors.CUT_OFF,
    "error": errors.CUT_OFF,
    "content_filter": errors.FILTERED,
}


def send(endpoint: Endpoint, model: str, prompt: Prompt) -> Any:
    messages = [{"role": "system", "content": prompt.system}] if prompt.system else []
    messages += [sent for each in prompt.messages for sent in _messages(each)]
    body: dict[str, Any] = {"model": model, "messages": messages}
    if prompt.tools:
        body["tools"] = [{"type": "function", "function": vars(each)} for each in prompt.tools]
    return client_for(endpoint).post("/chat/completions", body=body, cast_to=object)


def read(body: Any) -> Completion:
    choice = body["choices"][0] if body["choices"] else {}
    message = choice.get("message") or {}
    calls = message.get("tool_calls") or []  # whatever `finish_reason` says
    functions = [each.get("function") or {} for each in calls]
    return Completion(
        text=_text(message.get("content") or ""),
        requests=[
            SentRequest(call.get("id"), function.get("name"), function.get("arguments"))
            for call, function in zip(calls, functions, strict=True)
        ],
        state={"message": _state(message), "calls": [_state(each) for each in calls]},
        fault=errors.FILTERED
        if message.get("refusal")
        else _FAULTS.get(choice.get("finish_reason", "")),
        input_tokens=token_count(body.get("usage"), "prompt_tokens"),
        output_tokens=token_count(body.get("usage"), "completion_tokens"),
    )


def _messages(message: Message) -> Iterator[dict[str, Any]]:
    for request_id, result in message.results.items():
        yield {"role": "tool", "tool_call_id": request_id, "content": result}
    if message.requests:
        state = message.state or {"message": {}, "calls": [{}] * len(message.requests)}
        calls = [
            {
                "id": each.id,
                "type": "function",
                "function": {"name": each.name, "arguments": to_json(each.arguments)},
                **extra,
            }
            for each, extra in zip(message.requests, state["calls"], strict=False)
        ]
        content = message.text or None
        yield {"role": "assistant", "content": content, "tool_calls": calls, **state["message"]}
    elif message.text:
        yield {"role": message.role, "content": message.text}


def _text(content: Any) -> str:
    """Mistral sends a list, with its reasoning in parts of another type."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _state(sent: dict[str, Any]) -> dict[str, Any]:
    return {key: sent[key] for key in _STATE if sent.get(key) is not None}

"""Anthropic's Messages API."""

from functools import lru_cache
from typing import Any

from anthropic import Anthropic

from skills.language_models import errors
from skills.language_models.answers import Completion, SentRequest, token_count
from skills.language_models.prompts import Message, Prompt
from skills.language_models.providers import Endpoint
from skills.language_models.transport import guarded_client

_VERSION = "2023-06-01"
_MAX_TOKENS = 4_096  # required here, and within what every model allows
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_FAULTS = {
    "max_tokens": errors.CUT_OFF,
    "model_context_window_exceeded": errors.CUT_OFF,
    "pause_turn": errors.CUT_OFF,
    "refusal": errors.FILTERED,
}


def send(endpoint: Endpoint, model: str, prompt: Prompt) -> Any:
    messages = [{"role": each.role, "content": _blocks(each)} for each in prompt.messages]
    body: dict[str, Any] = {"model": model, "max_tokens": _MAX_TOKENS, "messages": messages}
    if prompt.system:
        body["system"] = prompt.system
    if prompt.tools:
        body["tools"] = [
            {"name": each.name, "description": each.description, "input_schema": each.parameters}
            for each in prompt.tools
        ]
    elif used := sorted({each.name for message in prompt.messages for each in message.requests}):
        # A conversation that holds tool calls must declare tools, even if none is offered.
        body["tools"] = [{"name": name, "input_schema": {"type": "object"}} for name in used]
        body["tool_choice"] = {"type": "none"}
    return _client_for(endpoint).post("/v1/messages", body=body, cast_to=object)


def read(body: Any) -> Completion:
    blocks = body["content"]
    return Completion(
        text="".join(each["text"] for each in blocks if each["type"] == "text"),
        requests=[
            SentRequest(each.get("id"), each.get("name"), each.get("input"))
            for each in blocks
            if each["type"] == "tool_use"
        ],
        state=[each for each in blocks if each["type"] in ("thinking", "redacted_thinking")],
        fault=_FAULTS.get(body.get("stop_reason")),
        input_tokens=token_count(body.get("usage"), *_INPUT_COUNTS),
        output_tokens=token_count(body.get("usage"), "output_tokens"),
    )


def _blocks(message: Message) -> list[dict[str, Any]]:
    results = [
        {"type": "tool_result", "tool_use_id": request_id, "content": result}
        for request_id, result in message.results.items()
    ]
    text = [{"type": "text", "text": message.text}] if message.text else []
    requests = [
        {"type": "tool_use", "id": each.id, "name": each.name, "input": each.arguments}
        for each in message.requests
    ]
    return [*results, *(message.state or []), *text, *requests]


@lru_cache(maxsize=256)
def _client_for(endpoint: Endpoint) -> Anthropic:
    headers = {"anthropic-version": _VERSION}
    if key := endpoint.api_key:  # the SDK uses the first, and many gateways know only the second
        headers |= {"Authorization": f"Bearer {key}", "x-api-key": key}
    return Anthropic(
        base_url=endpoint.base_url.rstrip("/").removesuffix("/v1"),
        api_key="set by the transport",
        timeout=endpoint.timeout_seconds,
        max_retries=0,
        open_telemetry=False,
        http_client=guarded_client(headers),
    )

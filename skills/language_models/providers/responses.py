"""OpenAI's Responses API, the only one on which its reasoning models take tools."""

from collections.abc import Iterator
from typing import Any

from skills.language_models import errors
from skills.language_models.answers import Completion, SentRequest, token_count
from skills.language_models.prompts import Message, Prompt
from skills.language_models.providers import Endpoint
from skills.language_models.providers.openai_client import client_for
from skills.services.validation.cleaning import to_json


def send(endpoint: Endpoint, model: str, prompt: Prompt) -> Any:
    body: dict[str, Any] = {
        "model": model,
        "instructions": prompt.system,
        "input": [item for each in prompt.messages for item in _items(each)],
        "store": False,  # or OpenAI keeps the conversation, where no erasure reaches
    }
    if prompt.tools:
        # Strict mode would make every argument required.
        body["tools"] = [
            {"type": "function", "strict": False, **vars(each)} for each in prompt.tools
        ]
    return client_for(endpoint).post("/responses", body=body, cast_to=object)


def read(body: Any) -> Completion:
    output = body["output"]
    parts = [
        part
        for item in _of_type(output, "message")
        if item.get("phase") != "commentary"
        for part in item["content"]
    ]
    fault = None
    if body.get("status") not in (None, "completed"):
        reason = (body.get("incomplete_details") or {}).get("reason")
        fault = errors.FILTERED if reason == "content_filter" else errors.CUT_OFF
    return Completion(
        text="".join(part["text"] for part in _of_type(parts, "output_text")),
        requests=[
            SentRequest(item.get("call_id"), item.get("name"), item.get("arguments"))
            for item in _of_type(output, "function_call")
        ],
        # Nothing is stored at OpenAI, so reasoning can go back only in its encrypted form.
        state=[item for item in _of_type(output, "reasoning") if item.get("encrypted_content")],
        fault=errors.FILTERED if _of_type(parts, "refusal") else fault,
        input_tokens=token_count(body.get("usage"), "input_tokens"),
        output_tokens=token_count(body.get("usage"), "output_tokens"),
    )


def _items(message: Message) -> Iterator[dict[str, Any]]:
    for request_id, result in message.results.items():
        yield {"type": "function_call_output", "call_id": request_id, "output": result}
    yield from message.state or []
    if message.text:
        yield {"role": message.role, "content": message.text}
    for each in message.requests:
        call = {"call_id": each.id, "name": each.name, "arguments": to_json(each.arguments)}
        yield {"type": "function_call", **call}


def _of_type(items: list[Any], kind: str) -> list[Any]:
    return [each for each in items if each.get("type") == kind]

"""A call as one conversation that the strictest provider accepts.

It starts with the user, its roles alternate, no message is empty, and every request has a result.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from skills.models import ModelConnection
from skills.services.brain.calls import Exchange, HistoryMessage, ModelCall, ToolRequest
from skills.services.flow.tool_calls import ToolOffer

_NO_WORDS = "(no text)"
_USABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
# OpenAI and Anthropic refuse these at a schema's top. The engine still checks arguments by them.
_NOT_AT_THE_TOP = {"oneOf", "anyOf", "allOf", "not", "enum", "const", "$schema"}


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str = ""
    requests: list[ToolRequest] = field(default_factory=list)
    state: Any = None  # what this very connection wants back beside its requests
    results: dict[str, str] = field(default_factory=dict)  # these come before the text


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: list[Message]
    tools: list[ToolOffer]  # under names and with schemas that providers accept
    tool_names: dict[str, str]  # the engine's, by those that were sent
    author: str  # whose state is whose


def prompt_of(
    call: ModelCall, history: list[HistoryMessage], connection: ModelConnection
) -> Prompt:
    author = f"{connection.name} {connection.provider} {connection.model}"
    messages = [
        Message("user" if each.role == "customer" else "assistant", each.text) for each in history
    ]
    messages.append(Message("user", call.text if call.text.strip() else _NO_WORDS))
    for number, exchange in enumerate(call.exchanges):
        messages += _messages_of(exchange, number, author)
    tools = [
        ToolOffer(_sendable(each.name), each.description, _schema(each.parameters))
        for each in call.tools
    ]
    names = {_sendable(each.name): each.name for each in call.tools}
    return Prompt(call.system, _alternating(messages), tools, names, author)


def short_id(seed: str) -> str:
    """Nine letters and digits, which is the only form of id that Mistral takes."""
    return hashlib.sha256(seed.encode()).hexdigest()[:9]


def _messages_of(exchange: Exchange, number: int, author: str) -> Iterator[Message]:
    answer = exchange.answer
    is_own = isinstance(answer.raw, dict) and answer.raw.get("author") == author
    requests, results = [], {}
    for each in answer.requests:
        sent_id = each.id if is_own else short_id(f"{number} {each.id}")
        requests.append(ToolRequest(sent_id, _sendable(each.name), each.arguments or {}))
        results[sent_id] = exchange.results.get(each.id) or _NO_WORDS
    state = answer.raw["state"] if is_own and requests else None
    yield Message("assistant", answer.text, requests, state)
    yield Message("user", exchange.note or ("" if results else _NO_WORDS), results=results)


def _alternating(messages: list[Message]) -> list[Message]:
    merged: list[Message] = []
    for each in messages:
        if not (each.text.strip() or each.requests or each.results):
            continue
        if merged and merged[-1].role == each.role:
            text = f"{merged[-1].text}\n\n{each.text}".strip()
            merged[-1] = replace(merged[-1], text=text)
        else:
            merged.append(each)
    return merged if merged[0].role == "user" else [Message("user", _NO_WORDS), *merged]


def _sendable(name: str) -> str:
    if _USABLE_NAME.fullmatch(name):
        return name
    return f"tool_{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:48]}_{short_id(name)}"


def _schema(parameters: dict[str, Any] | None) -> dict[str, Any]:
    parameters = parameters or {}
    properties: dict[str, Any] = {}
    for key in ("oneOf", "anyOf", "allOf"):
        for branch in parameters.get(key, []):
            properties |= branch.get("properties", {}) if isinstance(branch, dict) else {}
    kept = {key: value for key, value in parameters.items() if key not in _NOT_AT_THE_TOP}
    return kept | {"type": "object", "properties": properties | kept.get("properties", {})}

"""What a provider sent, as an answer that the engine can use, or as a failure."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from skills.language_models import errors
from skills.language_models.errors import ModelFailed
from skills.language_models.prompts import Prompt, short_id
from skills.services import limits
from skills.services.brain.calls import ModelAnswer, ToolRequest
from skills.services.errors import Invalid
from skills.services.text.normalising import trim
from skills.services.validation.cleaning import parse_json

_TAGS = "think|thinking|thought|reasoning"
_REASONING_STARTS = re.compile(rf"<(?:{_TAGS})>|\[THINK\]", re.IGNORECASE)
_REASONING_ENDS = re.compile(rf"</(?:{_TAGS})>|\[/THINK\]", re.IGNORECASE)
# A server that fails to read its model's tool call passes it on as text.
_TOOL_MARKUP = re.compile(r"</?tool_call>|\[TOOL_CALLS\]|<function=|<\|python_tag\|>|<｜tool▁call")
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|body)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SentRequest:
    """A tool request, none of whose parts can be counted on."""

    id: Any
    name: Any
    arguments: Any


@dataclass(frozen=True)
class Completion:
    text: str = ""
    requests: list[SentRequest] = field(default_factory=list)
    state: Any = None  # see `Message`
    fault: str | None = None  # why the provider stopped early
    input_tokens: int | None = None
    output_tokens: int | None = None


def answer_of(completion: Completion, prompt: Prompt) -> ModelAnswer:
    if completion.fault:
        raise ModelFailed(completion.fault)
    text = without_reasoning(completion.text)
    requests = _requests(completion.requests, prompt)
    if _TOOL_MARKUP.search(text):
        if not requests:
            raise ModelFailed(errors.BROKEN_TOOL_CALL)
        text = ""
    if not text and not requests:
        raise ModelFailed(errors.EMPTY)
    if len(text) > limits.MESSAGE_CHARS:
        raise ModelFailed(errors.TOO_LONG)
    if is_web_page(text):
        raise ModelFailed(errors.WEB_PAGE)
    raw = {"author": prompt.author, "state": completion.state} if requests else None
    return ModelAnswer(text, requests, raw)


def without_reasoning(text: str) -> str:
    """Some servers send only the closing tag, and a model that stops early only the opening one."""
    return trim(_REASONING_STARTS.split(_REASONING_ENDS.split(text)[-1])[0])


def is_web_page(text: str) -> bool:
    return bool(_WEB_PAGE.match(text))


def token_count(usage: Any, *names: str) -> int | None:
    """The sum of those that the provider reported."""
    counts = [usage.get(name) for name in names] if isinstance(usage, dict) else []
    usable = [each for each in counts if isinstance(each, int) and 0 <= each < 2**31]
    return sum(usable) if usable else None


def _requests(sent: list[SentRequest], prompt: Prompt) -> list[ToolRequest]:
    taken = {request.id for message in prompt.messages for request in message.requests}
    requests = []
    for each in sent:
        if not isinstance(each.name, str) or not 0 < len(each.name) <= limits.NAME_CHARS:
            raise ModelFailed(errors.BROKEN_TOOL_CALL)
        is_usable = isinstance(each.id, str) and each.id and each.id not in taken
        request_id = each.id if is_usable else short_id(f"request {len(taken)}")
        taken.add(request_id)
        name = prompt.tool_names.get(each.name, each.name)
        requests.append(ToolRequest(request_id, name, _arguments(each.arguments)))
    return requests


def _arguments(sent: Any) -> dict[str, Any] | None:
    if sent is None or sent == "":  # how some servers call a tool that takes none
        return {}
    if isinstance(sent, str):
        with suppress(Invalid):
            sent = parse_json(sent, spell_large=True)
    return sent if isinstance(sent, dict) else None

"""What the runtime routes take."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from skills.services import limits
from skills.services.definition.fields import Code, Language, Region, Slug, TimeZone, ToolName
from skills.services.flow.paths import RESERVED_KEYS
from skills.services.flow.placeholders import to_text
from skills.services.message import Data, Message, Utterance
from skills.services.validation.parsing import Strict


def _number_as_text(value: object) -> object:
    return to_text(value) if type(value) in (int, float) else value


def _without_reserved_keys(data: dict[str, Any]) -> dict[str, Any]:
    if reserved := RESERVED_KEYS.intersection(data):
        raise ValueError(f'"{min(reserved)}" is a reserved name, and cannot be a key.')
    return data


def _source_ref(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f-]{36}:[0-9]+", text):
        raise ValueError("A source ref is <skill id>:<version number>.")
    return text


def _fit_for_a_header(text: str) -> str:
    if not all("!" <= character <= "~" for character in text):
        raise ValueError("Use ASCII letters, digits and punctuation, with no spaces.")
    return text


def _or_number(text: Any) -> BeforeValidator:
    return BeforeValidator(_number_as_text, json_schema_input_type=text | float)


_ThreadText = Annotated[str, Field(min_length=1, max_length=limits.THREAD_NAME_CHARS)]
_IdText = Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_ID_CHARS)]
ThreadName = Annotated[_ThreadText, _or_number(_ThreadText)]
MessageId = Annotated[_IdText, _or_number(_IdText)]
SourceRefs = Annotated[
    list[Annotated[Code, AfterValidator(_source_ref)]], Field(max_length=limits.LIVE_SKILLS)
]


class TurnRequest(Message):
    thread: ThreadName
    message_id: MessageId | None = None


class StartRequest(Strict):
    thread: ThreadName
    skill: Slug
    data: Annotated[Data, AfterValidator(_without_reserved_keys)] = {}
    context: Data = {}
    language: Language | None = None
    region: Region | None = None
    time_zone: TimeZone | None = None
    message_id: MessageId | None = None
    if_busy: Literal["refuse", "replace"] = "refuse"


class HandOverRequest(Strict):
    thread: ThreadName
    reason: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)] = ""
    message_id: MessageId | None = None


class EvaluateRequest(Utterance):
    preview: bool = False


class CallToolRequest(Strict):
    name: ToolName
    arguments: Data = {}
    source_refs: SourceRefs
    call_id: Annotated[MessageId, AfterValidator(_fit_for_a_header)] | None = None


class CheckReplyRequest(Strict):
    text: Annotated[str, Field(max_length=limits.REPLY_CHARS)]
    source_refs: SourceRefs


class AbandonRequest(Strict):
    thread: ThreadName

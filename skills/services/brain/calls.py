"""What the engine asks of a language model and what comes back. The caller performs the call."""

from dataclasses import dataclass, field
from typing import Any, Literal

from skills.services.flow.tool_calls import ToolOffer

Purpose = Literal["classify", "decide", "generate"]


@dataclass(frozen=True)
class HistoryMessage:
    role: Literal["customer", "assistant"]
    text: str


@dataclass(frozen=True)
class ToolRequest:
    id: str
    name: str
    arguments: dict[str, Any] | None  # None if the model sent something that is no JSON object


@dataclass(frozen=True)
class Attempt:
    """One request to one connection."""

    model: str  # the connection's name
    milliseconds: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None  # a plain sentence, free of keys and of customers' words


@dataclass(frozen=True)
class ModelAnswer:
    text: str = ""  # without reasoning
    requests: list[ToolRequest] = field(default_factory=list)
    raw: Any = None  # the whole message as JSON, for providers that need it sent back


@dataclass(frozen=True)
class Exchange:
    """An earlier answer in this turn, and what the model is told in return."""

    answer: ModelAnswer
    results: dict[str, str] = field(default_factory=dict)  # by the id of each request
    note: str = ""  # sent as the user's next message, such as why a draft was refused


@dataclass(frozen=True)
class ModelCall:
    """The messages are the system prompt, the thread's history, `text`, and the exchanges."""

    purpose: Purpose
    system: str
    text: str
    history_length: int = 0  # how many of the thread's last messages the caller is to add
    exchanges: list[Exchange] = field(default_factory=list)
    tools: list[ToolOffer] = field(default_factory=list)


@dataclass(frozen=True)
class ModelResult:
    answer: ModelAnswer | None = None  # None if the model and its fallback both failed
    attempts: list[Attempt] = field(default_factory=list)
    history: list[HistoryMessage] = field(default_factory=list)  # as it was sent
    error: str | None = None  # why there is no answer

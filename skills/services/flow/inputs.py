"""What moves a run on: its start, what it was waiting for, or an order to stop."""

from dataclasses import dataclass
from typing import Any

from skills.services.events import Repetition
from skills.services.flow.run import EndReason, Run
from skills.services.flow.tool_calls import ToolCall, ToolResult


@dataclass(frozen=True)
class Start:
    called_by: str | None = None  # the slug of the flow that has set its data


@dataclass(frozen=True)
class Answer:
    value: Any  # None if it was rejected


@dataclass(frozen=True)
class DontKnow:
    pass


@dataclass(frozen=True)
class GoBack:
    at: int  # a place in the run's trail


@dataclass(frozen=True)
class Returned:
    callee: Run  # finished, or failed


@dataclass(frozen=True)
class AskAgain:
    because: Repetition


@dataclass(frozen=True)
class Result:
    call: ToolCall
    result: ToolResult


@dataclass(frozen=True)
class Stop:
    reason: EndReason
    detail: str | None = None


Input = Start | Answer | DontKnow | GoBack | Returned | AskAgain | Result | Stop

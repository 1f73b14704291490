"""What a model is asked before a turn is decided.

Nothing is stored while it is asked. The turn is then decided again, with the answer as advice.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from skills.services import events
from skills.services.brain.calls import ModelCall, ModelResult
from skills.services.flow.thread import ThreadState

T = TypeVar("T")


@dataclass(frozen=True)
class Advice:
    """A field is None until the model has been asked, and empty if it had nothing to say."""

    classification: dict[str, Any] | None = None
    decision: dict[str, Any] | None = None
    happened: list[events.Event] = field(default_factory=list)

    def with_result(self, call: ModelCall, result: ModelResult) -> "Advice":
        requests = result.answer.requests if result.answer else []
        said = next((each.arguments for each in requests if each.name == call.purpose), None) or {}
        advice = replace(self, happened=[*self.happened, *events_of(call, result)])
        if call.purpose == "classify":
            return replace(advice, classification=said)
        return replace(advice, decision=said)


@dataclass(frozen=True)
class Undecided(Generic[T]):
    state: ThreadState  # as the turn found it
    decide: Callable[[Advice], T]


def events_of(call: ModelCall, result: ModelResult, *, is_first: bool = True) -> list[events.Event]:
    error = None if result.answer else result.error or "The model gave no answer."
    system = call.system if is_first else None
    called = events.ModelCalled(
        purpose=call.purpose, attempts=result.attempts, error=error, system=system
    )
    return [called, events.Degraded(cause=error)] if error else [called]

"""What the engine is told of a thread, and hands back after each turn."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from typing_extensions import TypedDict

from skills.services.flow.run import Run

Offer = Literal["person", "resume"]

# The fields of the memory that may give a secret away.
SEALED = ("secret_digests", "unclear_message", "proposal")


class UnclearMessage(TypedDict):
    """A message that the customer is being asked about."""

    text: str
    context: dict[str, Any]
    classification: dict[str, Any]
    is_negated: bool


class Proposal(TypedDict):
    """A call that a model has asked for, and that waits for the customer's yes."""

    id: str
    tool: str
    arguments: dict[str, Any]
    skill_ids: list[str]  # of the guidance that offered the tool


class LastFlow(TypedDict):
    skill_id: str
    has_acted: bool


@dataclass(frozen=True)
class Memory:
    """What one turn leaves for the next, outside any run."""

    guidance: list[str] = field(default_factory=list)  # ids of the skills that last applied
    turns_carried: int = 0
    answers: dict[str, Any] = field(default_factory=dict)  # the latest that are no secret, by key
    last_flow: LastFlow | None = None  # if the last thing that happened was its end
    # The next message may answer an offer, a clarifying question or a model that has abstained.
    question_id: str | None = None
    offer: Offer | None = None
    clarifying: list[str] = field(default_factory=list)  # slugs
    unclear_message: UnclearMessage | None = None
    proposal: Proposal | None = None
    has_abstained: bool = False
    was_not_sure: bool = False  # the engine said that it did not know
    left_at: float | None = None  # when these and `last_flow` were set, in seconds since 1970
    # A secret may come late, come twice, or be quoted by the host. `secret_memory` keeps the rest.
    awaits_secret: bool = False  # a run was ended while it waited for a sensitive answer
    secret_patterns: list[str] = field(default_factory=list)  # of recent sensitive questions
    secret_turns: int = 0  # for which those still apply
    late_pattern: str | None = None  # finds the answer to one that was left unanswered
    secret_digests: list[str] = field(default_factory=list)  # of recent sensitive answers
    turns_since_secret: int = 0  # matters only while there are digests or a late pattern
    was_withheld: bool = False  # the last message was taken for a stray secret, and not used

    @property
    def lasting(self) -> "Memory":
        """Without what holds for one message only."""
        return replace(self, **_PASSING) if self.left_at or self.guidance else self


_PASSING: dict[str, Any] = {
    "guidance": [],
    "turns_carried": 0,
    "last_flow": None,
    "question_id": None,
    "offer": None,
    "clarifying": [],
    "unclear_message": None,
    "proposal": None,
    "has_abstained": False,
    "was_not_sure": False,
    "left_at": None,
}


@dataclass(frozen=True)
class ThreadState:
    language: str | None = None
    run: Run | None = None  # the one in progress
    memory: Memory = field(default_factory=Memory)
    paused: tuple[Run, ...] = ()  # from the bottom of the stack up
    name: str | None = None

    @property
    def awaits_secret(self) -> bool:
        return self.memory.awaits_secret or (self.run is not None and self.run.awaits_secret)

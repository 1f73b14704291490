"""What a message is read against, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from skills.services.definition import Validation


@dataclass(frozen=True)
class Slot:
    """One question of the flow."""

    id: str
    key: str
    validation: Validation  # with the options that this run offers
    prompt: str
    label: str = ""
    cues: Sequence[str] = ()
    value: Any = None  # its present answer


@dataclass(frozen=True)
class Ambiguity:
    """A value that fits several questions."""

    text: str  # as it was typed
    values: Mapping[str, Any]  # by slot id


@dataclass(frozen=True)
class Reading:
    # By slot id: the open question's answer, unasked values and changed answers.
    values: Mapping[str, Any] = field(default_factory=dict)
    ambiguous: Sequence[Ambiguity] = field(default_factory=list)
    # Answers that the customer calls wrong, with no new value: "can I change the time".
    to_change: Sequence[str] = field(default_factory=list)
    # They want something changed, even if nothing could be read. A plain no is no objection.
    is_objection: bool = False
    # A question that came with an answer: "Sounds good. How much is it?"
    aside: str = ""

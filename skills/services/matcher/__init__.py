"""The one interface behind which messages are matched to skills."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class Evidence(NamedTuple):
    """Why a skill may fit a message."""

    hits: tuple[str, ...] = ()
    intent: bool = False
    score: float | None = None
    matched: bool = True  # False if it was scored, and fell short
    countered: bool = False  # one of the skill's counter-examples stops the message
    is_weak: bool = False  # it matched by spelling alone, and narrowly


class Matcher(Protocol):
    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        """The skills whose trigger fits, by id. Their conditions are not the matcher's concern.

        Those that were scored come best first.
        """

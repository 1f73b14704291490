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
    margin: float = 0  # of its score over its threshold
    is_near: bool = False  # its score is enough to ask the customer about it
    is_likely: bool = False  # its score would match, were the skills less alike
    negated: bool = False  # the message says not to do what the skill does

    @property
    def fits_at_all(self) -> bool:
        return self.matched or self.is_near

    def with_score_of(self, other: "Evidence") -> "Evidence":
        return self._replace(score=other.score, margin=other.margin)


class Matcher(Protocol):
    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        """The skills whose trigger fits, by id. Their conditions are not the matcher's concern.

        Those that were scored come best first.
        """

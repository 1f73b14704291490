"""The one interface behind which messages are matched to skills."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Evidence:
    """Why a skill may fit a message."""

    hits: tuple[str, ...] = ()
    intent: bool = False
    score: float | None = None


class Matcher(Protocol):
    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        """The skills whose trigger fits, by id. Their conditions are not the matcher's concern."""

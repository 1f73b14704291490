"""The one interface behind which a specialist's articles are searched."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Source:
    """An article, as a turn names it."""

    id: str
    title: str
    url: str | None = None


@dataclass(frozen=True)
class Passage:
    source: Source
    text: str
    score: float


@dataclass(frozen=True)
class Found:
    """Each list has the best first, and no article is in it twice."""

    results: list[Passage] = field(default_factory=list)  # good enough to answer from
    near_misses: list[Passage] = field(default_factory=list)


class Knowledge(Protocol):
    def search(self, text: str, language: str) -> Found:
        """`language` is the turn's. Among translations of one article, it decides."""

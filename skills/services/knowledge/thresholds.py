"""The score from which a passage answers. docs/knowledge.md says how the constants were chosen.

A message that one article answers stands out from the others. One that is only on their subject is
about as close to several. So the threshold follows what the runners-up score, and how alike the
specialist's articles are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

RIVALS = 5


@dataclass(frozen=True)
class Scale:
    """How the scores of one way of searching run."""

    margin: float
    unrelated: float  # stands in for each rival that a specialist with few articles lacks
    near: float  # from here, an article is a near miss
    lowest: float
    certain: float  # enough however close the rivals are
    crowded: float = 0.11  # the share of the crowding that counts

    def threshold(self, rivals: Sequence[float], crowding: float) -> float:
        """`rivals` are the scores after the best, in order."""
        scores = [*rivals, *[self.unrelated] * RIVALS][:RIVALS]
        needed = self.margin + 0.3 * max(scores) + 0.5 * fmean(scores) + self.crowded * crowding
        return min(max(needed, self.lowest), self.certain)


BY_WORDS = Scale(margin=0.14, unrelated=0.1, near=0.08, lowest=0.2, certain=0.7)
BY_MEANING = Scale(margin=0.11, unrelated=0.25, near=0.15, lowest=0.32, certain=0.85)
# These scores lack what any vague message scores, and have more from words.
BY_MEANING_MULTILINGUAL = Scale(
    margin=0.06, unrelated=0.12, near=0.1, lowest=0.35, certain=1.1, crowded=0.25
)

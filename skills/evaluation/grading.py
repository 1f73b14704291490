"""How well a catalog routes messages whose right skill is known."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from skills.services import events, routing, turn
from skills.services.catalog import Catalog
from skills.services.errors import Unavailable
from skills.services.message import Message
from skills.services.outcome import Outcome


@dataclass(frozen=True)
class Labelled:
    text: str
    label: str | None  # a skill's slug; None if no skill should match


@dataclass(frozen=True)
class Verdict:
    label: str | None
    chosen: str | None  # None if it abstained or asked
    best: str | None  # with no threshold
    offered: tuple[str, ...] = ()  # if it asked


def judge(catalog: Catalog, case: Labelled, now: datetime) -> Verdict:
    _, outcome = turn.evaluate(catalog, Message(text=case.text), now, UUID(int=0))
    if any(fault != routing.OVER_BUDGET for fault in outcome.all(events.Degraded)):
        raise Unavailable("Matching is degraded, so its figures would mislead. See the log.")
    first = next(iter(outcome.matches), None)
    best = first
    if not (first and first.hits):
        scored = outcome.matches + outcome.near_misses
        best = max(scored, key=lambda match: match.score or 0, default=None)
    offered = tuple(outcome.clarifying)
    return Verdict(case.label, taker_of(outcome), best.skill if best else None, offered)


def taker_of(outcome: Outcome) -> str | None:
    """The slug of the skill that takes an evaluated message without asking."""
    return outcome.matches[0].skill if outcome.matches and not outcome.clarifying else None


class Grade:
    """Shares are from 0 to 1, or None where there is no message to measure them on."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self._verdicts = list(verdicts)
        inside = [each for each in self._verdicts if each.label]
        outside = [each for each in self._verdicts if not each.label]
        self.accuracy = _share([each.best == each.label for each in inside])
        self.right = _share([each.chosen == each.label for each in inside])
        self.asked = _share([bool(each.offered) for each in inside])
        # With at most one press.
        self.reached = _share([each.label in (each.chosen, *each.offered) for each in inside])
        self.missed = _share([not (each.chosen or each.offered) for each in inside])
        self.wrong = _share([each.chosen not in (None, each.label) for each in inside])
        self.abstained = _share([each.chosen is None for each in outside])
        self.outside_taken = _share([each.chosen is not None for each in outside])
        self.outside_asked = _share([bool(each.offered) for each in outside])

    @property
    def balanced(self) -> float | None:
        if self.right is None or self.abstained is None:
            return None
        return (self.right + self.abstained) / 2

    def confusions(self, most: int) -> list[tuple[tuple[str | None, str], int]]:
        """Pairs of a label and the wrong skill that took its message, the commonest first."""
        pairs = (
            (each.label, each.chosen)
            for each in self._verdicts
            if each.chosen and each.chosen != each.label
        )
        return Counter(pairs).most_common(most)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _share(facts: list[bool]) -> float | None:
    return sum(facts) / len(facts) if facts else None

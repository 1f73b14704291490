"""What a test would expect, turn by turn, if the behaviour that it meets were accepted."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from skills.services.catalog import Catalog
from skills.services.saved_tests.judging import differences
from skills.services.saved_tests.playing import ObservedTurn, PlaybackError, play
from skills.services.saved_tests.spec import Script, ScriptTurn
from skills.services.validation.digests import digest


@dataclass(frozen=True)
class ChangedTurn:
    differences: list[tuple[str, str]]  # what was expected, and what came
    expect: dict[str, Any]  # from then on


@dataclass(frozen=True)
class Acceptance:
    script: Script
    changed: dict[int, ChangedTurn]  # by number, from 1. A turn that passes stays as written.
    stuck: PlaybackError | None  # if a turn cannot be played, nothing can be accepted

    @property
    def turns(self) -> list[dict[str, Any]]:
        return [
            turn | {"expect": self.changed[number].expect} if number in self.changed else turn
            for number, turn in enumerate(self.script.written()["turns"], 1)
        ]

    @property
    def fingerprint(self) -> str:
        """Differs if the test does, or what it would become."""
        return digest([self.script.written(), self.turns])


def acceptance_of(script: Script, catalog: Catalog, now: datetime) -> Acceptance:
    changed = {}
    try:
        played = zip(script.turns, play(script, catalog, now), strict=True)
        for number, (given, seen) in enumerate(played, 1):
            if found := list(differences(given.expect, seen)):
                changed[number] = ChangedTurn(found, _accepted(given, seen))
    except PlaybackError as stuck:
        return Acceptance(script, changed, stuck)
    return Acceptance(script, changed, None)


def _accepted(given: ScriptTurn, seen: ObservedTurn) -> dict[str, Any]:
    """A call that is no longer made keeps its result, so its return would go unnoticed."""
    has_results = given.tool_results or given.tool_calls
    return seen.as_expectation() | ({"tools_called": seen.tools_called} if has_results else {})

"""Puts matches in order. Nothing after this knows how a match came about."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from skills.services.catalog import LiveSkill
from skills.services.definition import Kind
from skills.services.matcher import Evidence


@dataclass(frozen=True)
class Match:
    skill: str
    skill_id: str
    version: int
    kind: Kind
    hits: list[str]
    intent: bool
    score: float | None

    @classmethod
    def of(cls, skill: LiveSkill, evidence: Evidence) -> "Match":
        why = list(evidence.hits), evidence.intent, evidence.score
        return cls(skill.slug, skill.id, skill.version, skill.definition.kind, *why)


def rank(candidates: Iterable[tuple[LiveSkill, Evidence]]) -> list[Match]:
    return [Match.of(*candidate) for candidate in sorted(candidates, key=_standing)]


def _standing(candidate: tuple[LiveSkill, Evidence]) -> tuple[int, bool, int, float, float, str]:
    skill, evidence = candidate
    return (
        skill.definition.priority,
        not evidence.intent,
        -len(evidence.hits),
        math.inf if evidence.score is None else -evidence.score,
        -skill.published_at.timestamp(),
        skill.slug,
    )

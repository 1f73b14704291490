"""Puts matches in order. Nothing after this knows how a match came about."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from skills.services.catalog import LiveSkill
from skills.services.definition import Kind
from skills.services.matcher import Evidence


class Candidate(NamedTuple):
    skill: LiveSkill
    evidence: Evidence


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


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=_standing)


def rank(candidates: Iterable[Candidate]) -> list[Match]:
    return [Match.of(*candidate) for candidate in in_order(candidates)]


def _standing(candidate: Candidate) -> tuple[int, bool, int, float, float, str]:
    skill, evidence = candidate
    return (
        skill.definition.priority,
        not evidence.intent,
        -len(evidence.hits),
        math.inf if evidence.score is None else -evidence.score,
        -skill.published_at.timestamp(),
        skill.slug,
    )

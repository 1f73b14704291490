"""When to ask the customer which skill they mean. docs/matching.md says how it was tuned."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from skills.services import limits
from skills.services.catalog import LiveSkill
from skills.services.choosing.candidates import Candidates
from skills.services.events import Doubt
from skills.services.ranker import Candidate
from skills.services.text.normalising import bare
from skills.services.understanding.openers import opens_a_request

_LEAD = 0.133  # over the runner-up's score, and a share of the third's
_SHARE_OF_THE_THIRD = 0.3
_WORTH_OFFERING = 0.2  # the least share of the best score
_CLEAR_REQUEST, _CLEAR_STATEMENT = 0.08, 0.25  # above the threshold
_SHORT_CHARS = 30


class Unsure(NamedTuple):
    because: Doubt
    skills: list[LiveSkill]  # to offer, the likeliest first


def without_needless_question(found: Candidates) -> Candidates:
    """Takes guidance that would be asked about, if it is likely and nothing else comes close."""
    if found.matches or found.negated or not found.near_misses:
        return found
    best, *others = found.near_misses
    definition = best.skill.definition
    may_take = definition.title and definition.kind == "guidance" and best.evidence.is_likely
    if may_take and _is_ahead(best, others):
        return replace(found, matches=[best], near_misses=others)
    return found


def doubt_about(found: Candidates) -> Unsure | None:
    """Nothing is asked unless the likeliest skill can be offered."""
    if found.negated and all(each.evidence.negated for each in found.matches):
        if found.countered and not any(each.evidence.matched for each in found.negated):
            return None  # the author has said what to make of it
        return _unsure("negated", [*found.negated, *found.matches, *_near(found.near_misses)])
    if not found.matches:
        return _unsure("weak", found.near_misses) if _near(found.near_misses[:1]) else None
    best, *others = _offerable([*found.matches, *found.near_misses])
    rivals = [each for each in others if _is_rival(each, best)]
    return None if _is_ahead(best, rivals) else _unsure("close", [best, *rivals])


def is_clear(best: Candidate, text: str) -> bool:
    """Whether the message asks for the skill, and could not be an answer that touches on it."""
    evidence = best.evidence
    if evidence.intent or evidence.negated:
        return not evidence.negated
    if opens_a_request(text):
        return bool(evidence.hits) or evidence.margin >= _CLEAR_REQUEST
    words = bare(text)
    is_order = words.startswith(evidence.hits)  # "track my order"
    return len(words) <= _SHORT_CHARS and (is_order or evidence.margin >= _CLEAR_STATEMENT)


def _is_rival(other: Candidate, best: Candidate) -> bool:
    """Only what neither the host nor the author has put in order is in doubt."""
    if best.evidence.intent or other.skill.definition.priority > best.skill.definition.priority:
        return False
    hits, its_hits = best.evidence.hits, other.evidence.hits
    if len(hits) != len(its_hits):
        return False
    # Keywords of two subjects are no doubt between guidance, as the model is given both.
    kinds = {each.skill.definition.kind for each in (best, other)}
    return "flow" in kinds or set(hits) == set(its_hits)


def _is_ahead(best: Candidate, rivals: Sequence[Candidate]) -> bool:
    second, third, *_ = [*sorted(map(_score, rivals), reverse=True), 0, 0]
    return not rivals or _score(best) - second - _SHARE_OF_THE_THIRD * third >= _LEAD


def _unsure(because: Doubt, candidates: Sequence[Candidate]) -> Unsure | None:
    best = candidates[0]
    if not best.skill.definition.title:
        return None
    worthy = (
        each.skill
        for each in _offerable(candidates)
        if each.evidence.hits or _score(each) >= _WORTH_OFFERING * _score(best)
    )
    return Unsure(because, list(worthy)[: limits.SKILLS_OFFERED])


def _offerable(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The first, and those that a customer can tell from it and from each other."""
    kept = list(candidates[:1])
    titles = set(_titles(candidates[0]))
    for each in candidates[1:]:
        if (its := set(_titles(each))) and not its & titles:
            kept.append(each)
            titles |= its
    return kept


def _titles(candidate: Candidate) -> Iterable[str]:
    return map(bare, (candidate.skill.definition.title or {}).values())


def _near(candidates: Iterable[Candidate]) -> list[Candidate]:
    return [each for each in candidates if each.evidence.is_near]


def _score(candidate: Candidate) -> float:
    return max(candidate.evidence.score or 0, 0)

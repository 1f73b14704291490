"""Weighs a message's words, each in the light of those around it in its clause."""

from collections.abc import Iterator
from dataclasses import dataclass

from skills.services.classifying.lexicon import lexicon_for

_WEIGHTS = {
    "angry": -2.0, "bad": -1.0, "wanting": -0.6, "fault": -0.4,
    "fair": 0.5, "good": 1.0, "great": 1.5,
}  # fmt: skip
# "Not bad" is faint praise, "not great" a complaint, and "not working" a fault.
_NEGATED = {
    "angry": None, "bad": "fair", "wanting": "fair", "fault": None,
    "fair": "fault", "good": "bad", "great": "bad",
}  # fmt: skip
_NEGATION_REACH = 3  # words
_STRESS = 2.0
_BEFORE_BUT = 0.5
_MOST_FAULTS = -0.6  # so that no list of faults, calmly given, is negative
# "I don't like the colour, can I swap it?" gives a reason, and "Is it good?" no opinion.
_IN_A_REQUEST = 0.45


@dataclass(frozen=True)
class Tone:
    score: float  # -1 or less is negative, and 1 or more positive
    is_matter_of_fact: bool  # it asks for something, or names a fault and judges nothing
    is_urgent: bool


@dataclass
class _Term:
    kind: str
    strength: float


def read(text: str) -> Tone:
    kinds = list(lexicon_for(text).kinds_in(text))
    sums = dict.fromkeys([*_WEIGHTS, "urgent"], 0.0)
    for term in _terms(kinds):
        if term.kind == "contrasts":
            sums |= {kind: sums[kind] * _BEFORE_BUT for kind in ("fair", "good", "great", "bad")}
        else:
            sums[term.kind] += _WEIGHTS.get(term.kind, 1) * term.strength
    is_urgent, is_request = bool(sums.pop("urgent")), "requests" in kinds
    anger, faults = sums.pop("angry"), max(sums.pop("fault"), _MOST_FAULTS)
    opinion = (sum(sums.values()) + faults) * (_IN_A_REQUEST if is_request else 1)
    is_report = bool(faults) and not any(sums.values())
    # Praise beside anger is mostly sarcasm.
    score = anger + (min(opinion, 0.5) if anger else opinion)
    return Tone(score, is_request or is_report, is_urgent)


def _terms(kinds: list[str | None]) -> Iterator[_Term]:
    negated_for, is_supposed = 0, False
    for before, kind, after in zip([None, *kinds], kinds, [*kinds[1:], None], strict=False):
        if kind in _WEIGHTS or kind == "urgent":
            meant = _NEGATED.get(kind) if negated_for else kind
            is_stressed = before == "intensifiers" or after == "intensifiers_after"
            if meant and not is_supposed:
                yield _Term(meant, _STRESS if is_stressed and not negated_for else 1)
            negated_for = 0
        elif kind == "negations":
            negated_for = _NEGATION_REACH
        elif kind == "suppositions":
            is_supposed = True
        elif kind in ("stops", "contrasts"):
            negated_for, is_supposed = 0, False
            if kind == "contrasts":
                yield _Term(kind, 1)
        elif kind != "intensifiers":
            negated_for = max(0, negated_for - 1)

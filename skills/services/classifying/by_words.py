"""Weighs a message's words, each in the light of those around it in its clause."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from skills.services.classifying.lexicon import count_words, lexicon_for

# A report tells of the customer's own case, or answers a question. A remark gives a verdict.
Purpose = Literal["request", "report", "remark"]

_WEIGHTS = {
    "angry": -2.0, "bad": -1.0, "wanting": -0.6, "fault": -0.3, "denial": -0.2,
    "fair": 0.5, "good": 1.0, "great": 1.5,
}  # fmt: skip
_TELLING = frozenset([*_WEIGHTS, "urgent", "negations"])
# "Not bad" is faint praise, "not great" a complaint, and "not clear" a milder one.
_NEGATED = {
    "angry": None, "bad": "fair", "wanting": "fair", "fault": None,
    "fair": "wanting", "good": "bad", "great": "bad",
}  # fmt: skip
_NEGATION_REACH = 3  # words
_STRESS = 2.0
_BEFORE_BUT = 0.5
_MOST_FAULTS = -0.45  # so that no list of faults, calmly given, is negative
_GRIEVANCE = -0.25  # with it, a fault in a remark is a complaint, and a denial is not yet one
# "I don't like the colour, can I swap it?" gives a reason, and "Is it good?" no opinion.
# A remark is made for the sake of its opinion, so there a mild word is enough.
_OPINION_IN: dict[Purpose, float] = {"request": 0.45, "report": 1, "remark": 2}
_FEWEST_WORDS_OF_A_REMARK = 4  # "the expensive one" answers a question


@dataclass(frozen=True)
class Tone:
    score: float  # -1 or less is negative, and 1 or more positive
    purpose: Purpose
    is_urgent: bool


@dataclass
class _Term:
    kind: str
    strength: float


def read(text: str) -> Tone:
    kinds = list(lexicon_for(text).kinds_in(text))
    purpose = _purpose(text, kinds)
    if _TELLING.isdisjoint(kinds):  # as most answers in a flow are
        return Tone(0, purpose, is_urgent=False)
    sums = dict.fromkeys([*_WEIGHTS, "urgent"], 0.0)
    for term in _terms(kinds):
        if term.kind == "contrasts":
            sums |= {kind: sums[kind] * _BEFORE_BUT for kind in ("fair", "good", "great", "bad")}
        else:
            sums[term.kind] += _WEIGHTS.get(term.kind, 1) * term.strength
    is_urgent = bool(sums.pop("urgent"))
    anger, faults = sums.pop("angry"), max(sums.pop("fault") + sums.pop("denial"), _MOST_FAULTS)
    if faults and "grievances" in kinds:
        faults += _GRIEVANCE
    opinion = (sum(sums.values()) + faults) * _OPINION_IN[purpose]
    # Praise beside anger is mostly sarcasm.
    score = anger + (min(opinion, 0.5) if anger else opinion)
    return Tone(score, purpose, is_urgent)


def _purpose(text: str, kinds: list[str | None]) -> Purpose:
    if "requests" in kinds or kinds[:1] == ["request_openers"]:
        return "request"
    if "dealings" in kinds or kinds[:1] == ["report_openers"]:
        return "report"
    says_no = kinds[:2] == ["negations", "stops"]
    return "report" if says_no or count_words(text) < _FEWEST_WORDS_OF_A_REMARK else "remark"


def _terms(kinds: list[str | None]) -> Iterator[_Term]:
    negated_for, is_supposed = 0, False
    padded = [None, *kinds, "stops", None]
    for before, kind, after in zip(padded, padded[1:], padded[2:], strict=False):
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
        elif kind not in ("intensifiers", "fillers"):
            ends_clause = kind in ("stops", "contrasts")
            # A negation of no listed word tells of something that is missing or does not work.
            if negated_for and (ends_clause or negated_for == 1) and not is_supposed:
                yield _Term("denial", 1)
            negated_for = 0 if ends_clause else max(0, negated_for - 1)
            is_supposed = is_supposed and not ends_clause
            if kind == "contrasts":
                yield _Term(kind, 1)

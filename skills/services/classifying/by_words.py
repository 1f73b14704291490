"""Weighs a message's words, each in the light of those before it in its clause."""

from dataclasses import dataclass

from skills.services.classifying.lexicon import lexicon

_WEIGHTS = {"angry": -2.0, "bad": -1.0, "trouble": -0.4, "fair": 0.5, "good": 1.0, "great": 1.5}
# After a negation. "Not bad" is faint praise, and "not great" is a complaint.
_NEGATED = {"angry": 0.0, "bad": 0.5, "trouble": 0.5, "fair": -0.4, "good": -1.0, "great": -1.0}
_NEGATION_REACH = 3  # words
_STRESS = 1.5
_BEFORE_BUT = 0.5
_MOST_TROUBLE = -0.8  # so that no list of faults, calmly given, is negative


@dataclass(frozen=True)
class Tone:
    score: float  # -1 or less is negative, and 1 or more positive
    is_urgent: bool


def read(text: str) -> Tone:
    feeling = trouble = 0.0
    is_urgent = is_supposed = False
    negated_for, stress = 0, 1.0
    for kind in lexicon().kinds_in(text):
        if kind in _WEIGHTS and not is_supposed:
            weight = (_NEGATED if negated_for else _WEIGHTS)[kind] * stress
            if -1 < weight < 0:
                trouble += weight
            else:
                feeling += weight
            negated_for, stress = 0, 1.0
        elif kind == "urgent":
            is_urgent |= not negated_for and not is_supposed
        elif kind == "negations":
            negated_for = _NEGATION_REACH
        elif kind == "intensifiers":
            stress = _STRESS
        elif kind == "suppositions":
            is_supposed = True
        elif kind in ("stops", "contrasts"):
            feeling *= _BEFORE_BUT if kind == "contrasts" else 1
            negated_for, stress, is_supposed = 0, 1.0, False
        else:
            negated_for, stress = max(0, negated_for - 1), 1.0
    return Tone(feeling + max(trouble, _MOST_TROUBLE), is_urgent)

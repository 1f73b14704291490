"""The ways to spell an English contraction."""

import re

_NEGATION = re.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|can?|wo|could|would|should|must|need)n['o]?t\b"
)
_IN_FULL = {"ca": "can", "wo": "will"}
_APOSTROPHE = re.compile("['`ʼ]")
# Without their apostrophes. "Were", "well" and "ill" are left out, as they are words.
_OTHERS = {
    "im": "i am", "ive": "i have", "id": "i would", "weve": "we have", "its": "it is",
    "thats": "that is", "whats": "what is", "wheres": "where is", "youre": "you are",
    "wanna": "want to", "gonna": "going to",
}  # fmt: skip


def is_negation(word: str) -> bool:
    return _NEGATION.fullmatch(word) is not None


def with_negations_in_full(normalised: str) -> str:
    """Spells "don't" and "dont" as "do not"."""
    return _NEGATION.sub(lambda found: f"{_IN_FULL.get(found[1], found[1])} not", normalised)


def in_full(word: str) -> str:
    """A normalised word as the words that it stands for, if it is a contraction."""
    word = _APOSTROPHE.sub("", word)
    return _OTHERS.get(word) or with_negations_in_full(word)

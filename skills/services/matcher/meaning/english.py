"""What matching knows of English: its words, and the ways to spell a negation."""

import re
from threading import Condition
from zlib import crc32

import numpy as np
from cachetools import cached
from spellchecker import SpellChecker

_NEGATION = re.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|can?|wo|could|would|should|must|need)n['o]?t\b"
)
_IN_FULL = {"ca": "can", "wo": "will"}


class _Words:
    """In lower case, and hashed: as strings they would take tens of megabytes."""

    def __init__(self) -> None:
        digests = (crc32(word.encode()) for word in SpellChecker(language="en"))
        self._digests = np.sort(np.fromiter(digests, np.uint32))

    def __contains__(self, word: str) -> bool:
        digest = np.uint32(crc32(word.encode()))
        return bool(self._digests.take(self._digests.searchsorted(digest), mode="clip") == digest)


@cached({}, condition=Condition())  # one thread reads the list, and the others wait
def english_words() -> _Words:
    return _Words()


def is_negation(word: str) -> bool:
    return _NEGATION.fullmatch(word) is not None


def with_negations_in_full(normalised: str) -> str:
    """Spells "don't" and "dont" as "do not"."""
    return _NEGATION.sub(lambda found: f"{_IN_FULL.get(found[1], found[1])} not", normalised)

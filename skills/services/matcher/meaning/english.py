"""The words of English."""

from threading import Condition
from zlib import crc32

import numpy as np
from cachetools import cached
from spellchecker import SpellChecker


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

"""The words of English."""

from zlib import crc32

import numpy as np
from spellchecker import SpellChecker

from skills.services.text.caching import built_once


class _Words:
    """In lower case, and hashed: as strings they would take tens of megabytes."""

    def __init__(self) -> None:
        digests = (crc32(word.encode()) for word in SpellChecker(language="en"))
        self._digests = np.sort(np.fromiter(digests, np.uint32))

    def __contains__(self, word: str) -> bool:
        digest = np.uint32(crc32(word.encode()))
        return bool(self._digests.take(self._digests.searchsorted(digest), mode="clip") == digest)


@built_once
def english_words() -> _Words:
    return _Words()

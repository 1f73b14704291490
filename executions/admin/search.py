"""Finds text as keywords do: without regard to case, accents or Arabic spelling variants.

It is a pattern, because neither database's LIKE folds anything but ASCII for certain.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

from skills.services.text.normalising import normalise

_ALPHABETS = (range(0x21, 0x700), range(0x1E00, 0x2000), range(0xFF01, 0xFF5F))
_ARABIC_ORNAMENTS = "[\u0640\u064b-\u065f\u0670]*"


def pattern_for(text: str) -> str:
    """For the `regex` lookup. Every character of `text` stands for itself."""
    return r"\s+".join("".join(map(_any_spelling, word)) for word in text.split())


def _any_spelling(character: str) -> str:
    if not (plain := normalise(character)):
        return ""
    spellings = "".join(map(re.escape, sorted({character, *_spellings().get(plain, ())})))
    return f"[{spellings}]{_ARABIC_ORNAMENTS if 'ء' <= character <= 'ي' else ''}"


@cache
def _spellings() -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for character in map(chr, chain(*_ALPHABETS)):
        spellings[normalise(character)].append(character)
    return spellings

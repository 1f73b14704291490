"""Writing systems: which one a letter is in, and where words begin and end."""

import re
from functools import lru_cache

import regex

UNSPACED = frozenset({"Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"})
# Articles, prepositions and particles are written onto the word, so a word may start anywhere.
AFFIXING = frozenset({"Arabic", "Hebrew", "Hangul"})
KANA = frozenset({"Hiragana", "Katakana"})
DIGIT = "Digit"

_NAMED = ["Latin", "Cyrillic", "Greek", "Devanagari", *sorted(UNSPACED | AFFIXING)]
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{M}--\p{Variation_Selector}]", regex.V1)
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{scx={name}}})" for name in _NAMED))
_UNSPACED_CLASS = "".join(rf"\p{{scx={script}}}" for script in sorted(UNSPACED))
_WORD = regex.compile(rf"[{_UNSPACED_CLASS}]|[^\s{_UNSPACED_CLASS}]+")
_NOT_PROSE = re.compile(r"\d|\w@\w|://|www\.|[a-z]\.[a-z]{2,6}\b", re.IGNORECASE)


@lru_cache(maxsize=16_384)
def script_of(character: str) -> str | None:
    """The script of a letter or mark, `DIGIT` for a digit, None for what is no part of a word."""
    if character.isdecimal():
        return DIGIT
    if not _WORD_CHARACTER.match(character):
        return None
    found = _SCRIPT.match(character)
    return found.lastgroup if found else "Other"


def script_group(script: str) -> str:
    return "Han" if script in KANA else script


def prose(text: str) -> list[str]:
    """The words, less addresses, links and codes. Without spaces, each character is one."""
    return [
        word
        for word in _WORD.findall(text)
        if word.isalpha() or (any(map(str.isalpha, word)) and not _NOT_PROSE.search(word))
    ]


def is_word_boundary(text: str, position: int) -> bool:
    if position in (0, len(text)):
        return True
    before, after = script_of(text[position - 1]), script_of(text[position])
    if before is None or after is None:
        return True
    return before != after and {before, after} != {DIGIT, "Latin"}


def joins_words(character: str) -> bool:
    """Whether spaces say nothing of where words start in this character's script."""
    script = script_of(character)
    return script in UNSPACED or script in AFFIXING

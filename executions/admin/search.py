"""Finds text as keywords do: in any case, and in any of a word's spellings.

It is a pattern, because neither database's LIKE folds anything but ASCII for certain.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

import regex

from skills.services.text.chinese import simplified_forms
from skills.services.text.normalising import normalise
from skills.services.text.spellings import marks_on

MOST_TERMS = 8
_TERM = re.compile(r'["“”„«]([^"“”„«»]+)["“”»]|([^\s"“”„«»]+)')
_ALPHABETS = (
    range(0x21, 0x700), range(0x1E00, 0x2020), range(0xFB00, 0xFB05), range(0xFF01, 0xFF5F),
)  # fmt: skip
# Accents typed apart, Hebrew's points, Arabic's vowels and tatweel, and an emoji's style and tone.
_ORNAMENTS = (
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670"
    "\u200c\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]*"
)
_JOINERS = "-‐‑'’‘ʼ´"
# A piece of a normalised word. Some pairs are one character elsewhere: ß, œ, æ, ﬁ.
_PIECE = regex.compile(r"(?P<joiner>(?<=\p{L})[-'](?=\p{L}))|(?P<pair>ss|oe|ae|f[fil])|.")


def patterns_for(query: str) -> list[str]:
    """One for each word, or phrase in quotes. More than a few are taken as a pasted message."""
    terms = [phrase or word for phrase, word in _TERM.findall(query)]
    if len(terms) > MOST_TERMS or not terms:
        terms = [query]
    return list(dict.fromkeys(filter(None, map(pattern_for, terms))))


def in_reply(pattern: str) -> str:
    """For a turn's stored response: the pattern inside its reply, and not its prompt or keys."""
    return rf'"reply": ?"(?:[^"\\]|\\.)*{pattern}'


def pattern_for(text: str) -> str:
    """For the `regex` lookup. No character of `text` is taken as part of the pattern."""
    return r"[-\s]+".join(filter(None, map(_any_spelling, text.split())))


def _any_spelling(typed: str) -> str:
    letters = [
        (plain, character)
        for character in regex.findall(r"\X", typed)
        for plain in re.sub(_ORNAMENTS, "", normalise(character))
    ]
    word, pattern = "".join(plain for plain, _ in letters), ""
    for piece in _PIECE.finditer(word):
        start, end = piece.span()
        if piece["joiner"]:
            pattern += rf"[{_JOINERS}\s]?"
            continue
        if start and word[start - 1 : start + 1].isalpha():
            pattern += f"[{_JOINERS}]?"
        apart = f"[{_JOINERS}]?".join(_one_of(*letter) for letter in letters[start:end])
        pattern += f"(?:{apart}|{_one_of(piece[0], piece[0])})" if piece["pair"] else apart
    return pattern


def _one_of(plain: str, typed: str) -> str:
    """Not a letter with other marks than were typed: "dứa" finds "dua", and not "dừa"."""
    marks = marks_on(typed) if plain.isascii() else None
    spellings = {
        each for each in _spellings().get(plain, ()) if not marks or marks_on(each) <= marks
    }
    return f"[{re.escape(''.join(sorted(spellings or {plain})))}]{_ORNAMENTS}"


@cache
def _spellings() -> dict[str, set[str]]:
    spellings: dict[str, set[str]] = defaultdict(set)
    for character in map(chr, chain(*_ALPHABETS, simplified_forms())):
        plain = normalise(character)
        spellings[plain] |= {character, plain} if len(plain) == 1 else {character}
    return spellings

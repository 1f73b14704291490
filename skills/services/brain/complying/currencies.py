"""The currencies of `words.toml`, and amounts that are written in words."""

import re
from fractions import Fraction
from functools import cache

import regex

from skills.services.answers.number_words import VALUED, Kind, Part, number_words, value_of
from skills.services.answers.tokens import words_of
from skills.services.answers.words import known_languages
from skills.services.brain.complying.words import tables

Currencies = frozenset[str]  # the codes that an amount may be in. None at all means any.

_LONGEST_NUMBER = 60  # characters
_WORD = regex.compile(r"\p{Han}|[\w--\p{Han}]+|[^\w\s-]", regex.V1)


def codes_of(spelling: str) -> Currencies:
    return spellings().get(spelling, spellings().get(spelling.lower(), frozenset()))


@cache
def spellings() -> dict[str, Currencies]:
    """A code stands for itself."""
    codes = {key: frozenset(key.split()) - {"any"} for key in tables()["currencies"]}
    named = {word: codes[key] for key, words in tables()["currencies"].items() for word in words}
    return {code: frozenset({code}) for each in codes.values() for code in each} | named


def in_digits(text: str) -> str:
    """With "25 dollars" for "twenty-five dollars"."""
    parts, done = [], 0
    for currency in _after_a_word().finditer(text):
        start = max(done, currency.start() - _LONGEST_NUMBER)
        if number := _last_number(text[start : currency.start()]):
            parts += [text[done : start + number[0]], f"{float(number[1]):.2f} ".replace(".00", "")]
            done = currency.start()
    return "".join([*parts, text[done:]])


@cache
def _after_a_word() -> re.Pattern[str]:
    names = "|".join(sorted(filter(str.isalpha, spellings()), key=len, reverse=True))
    return re.compile(
        rf"(?:(?<=[^\W\d] )|(?<=[\u4e00-\u9fff]))(?:{names})(?![A-Za-z\u0621-\u064a])"
    )


def _last_number(text: str) -> tuple[int, Fraction] | None:
    """Where the number that ends the text starts, and its value."""
    words = list(_WORD.finditer(text))
    for language in known_languages():
        parts: list[Part] = []
        found = None
        for word in reversed(words):
            if word[0].isdecimal():  # "5 thousand" is read as it stands
                found = None if parts and parts[0].kind is not Kind.CARDINAL else found
            if not (more := _parts(word[0], language)):
                break
            parts[:0] = more
            if value := value_of(parts):
                found = word.start(), value
        if found and found[1] != 1:  # "un peso" and "一块" are seldom money
            return found
    return None


def _parts(word: str, language: str) -> tuple[Part, ...]:
    table, phrase = number_words(language), words_of(word)
    parts = table.get(phrase, ())
    if not parts and word.startswith(("و", "ب")) and (rest := table.get(words_of(word[1:]))):
        parts = (Part(Kind.AND), *rest) if word[0] == "و" else rest
    is_number = all(part.kind in (*VALUED, Kind.AND, Kind.HALF) for part in parts)
    return parts if is_number else ()

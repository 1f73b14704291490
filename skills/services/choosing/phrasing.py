"""Finds the clauses that say not to do something, by the words of `phrasing.toml`."""

from bisect import bisect_left
from functools import cache
from typing import Any, NamedTuple

import regex

from skills.services.text.normalising import normalise
from skills.services.text.tables import table_beside

_EDGE = r"(?:\b|(?<=\p{Han})|(?=\p{Han}))"  # of a word, which Chinese does not mark
_PAUSE = r"[,.;:!?،؛؟。、¿¡]|(?<=\p{Han}) | [-–—] "
_WORD = regex.compile(r"\p{L}+")
_STEM = regex.compile(r"\p{Han}{2}|\p{L}{3,5}")


class Negation(NamedTuple):
    """A message that says not to do something, in parts."""

    refusal: str  # the clauses that say so: "do not cancel it"
    declined: str  # the same as a request: "cancel it"
    rest: str
    takes_back: bool  # they end the message, and repeat a word of the rest

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.refusal, self.declined, self.rest

    @property
    def is_of_a_thing(self) -> bool:
        """As "I don't want this order" is, which may well be a request to cancel it."""
        return bool(_things().search(self.declined))


def negation_in(text: str) -> Negation | None:
    text = normalise(",".join(text.splitlines()))
    negations = [found for pattern in _negations() for found in pattern.finditer(text)]
    if not negations:
        return None
    breaks = [*(found.start() for found in _breaks().finditer(text)), len(text)]
    is_refusal, is_negator = bytearray(len(text)), bytearray(len(text))
    reached = 0
    for found in sorted(negations, key=lambda found: found.start()):
        start, end = max(found.start(), reached), breaks[bisect_left(breaks, found.end())]
        is_refusal[start:end] = b"\1" * (end - start)
        reached = max(reached, end)
        for start, end in found.spans("not"):
            is_negator[start:end] = b"\1" * (end - start)
    marked = list(zip(text, is_refusal, is_negator, strict=True))
    refusal = _tidy([each if refuses else " " for each, refuses, _ in marked])
    declined = _tidy([each if refuses else " " for each, refuses, no in marked if not no])
    rest = _tidy([" " if refuses else each for each, refuses, _ in marked])
    is_last = len(_WORD.findall(text, reached)) <= 1  # but for a "please"
    subject = max(_WORD.findall(declined), key=len, default="")  # framing words are short
    stem = _STEM.match(subject)
    return Negation(refusal, declined, rest, is_last and stem is not None and stem[0] in rest)


def _tidy(characters: list[str]) -> str:
    return " ".join("".join(characters).split()).strip(" ,.،。")


@cache
def _negations() -> list[regex.Pattern[str]]:
    clause = rf"(?<=^|(?:{_PAUSE}|\b(?:{_any('fillers')}) ) ?)"
    patterns = (pattern for table in _tables() for pattern in table["negations"])
    return [regex.compile(pattern.replace("CLAUSE", clause)) for pattern in patterns]


@cache
def _breaks() -> regex.Pattern[str]:
    return regex.compile(rf"{_PAUSE}|{_EDGE}(?:{_any('breaks')}){_EDGE}")


@cache
def _things() -> regex.Pattern[str]:
    return regex.compile(rf"{_EDGE}(?:{_any('things')}){_EDGE}")


def _any(kind: str) -> str:
    return "|".join(table[kind] for table in _tables())


@cache
def _tables() -> list[dict[str, Any]]:
    return list(table_beside(__file__, "phrasing.toml").values())

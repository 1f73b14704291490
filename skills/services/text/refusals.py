"""Tells "I don't want to talk to a human" from "I want to", by the words of `refusals.toml`."""

from functools import cache

import regex

from skills.services.text.caching import built_once
from skills.services.text.tables import table_beside

# A word's edge. Chinese has none, and an Arabic particle joins the next word.
_START = r"(?:\b|(?=\p{Han}))"
_END = r"(?:\b|(?<=\p{Han})|(?=\p{Han})|(?<=\b(?:[بل]?ال|لل|ل|ب)))"
_GAP = r"(?:(?<!\p{Han}) )?"  # in Chinese a space is a comma


def declined_in(text: str) -> set[int]:
    """Where a term may start in a normalised text, and be something that the customer declines.

    A term that begins with the refusal is not declined: its author is looking for just that.
    """
    spans = (found.span() for each in _refusals() for found in each.finditer(text))
    return {place for start, end in spans for place in range(start + 1, end + 1)}


def people_in(text: str) -> list[int]:
    """Where a normalised text has a whole word for someone who can take over."""
    return [found.start() for found in _people().finditer(text)]


@built_once
def _refusals() -> list[regex.Pattern[str]]:
    return [
        regex.compile(
            rf"{_START}(?={refusal})(?<!{_START}{reversal}[\w ]{{0,12}}){refusal}{_END}{_GAP}"
            rf"(?:(?:{person} (?=(?:or|nor|o|ni|ou|او|ولا) )|{link}{_END}){_GAP}){{0,12}}"
        )
        for refusal, link, reversal, person in (
            [_any_of(table[kind]) for kind in ("refusals", "links", "reversals", "people")]
            for table in _tables().values()
        )
    ]


@built_once
def _people() -> regex.Pattern[str]:
    people = _any_of([each for table in _tables().values() for each in table["people"]])
    return regex.compile(rf"(?:{_START}|(?=\p{{Arabic}})){people}{_END}")


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return table_beside(__file__, "refusals.toml")


def _any_of(patterns: list[str]) -> str:
    return f"(?:{'|'.join(patterns)})"

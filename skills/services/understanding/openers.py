"""Tells a request or a correction from an answer by its first words."""

import tomllib
from functools import cache
from importlib.resources import files

import regex

from skills.services.answers import is_question
from skills.services.text.normalising import normalise

_LOOKED_AT = 80


def opens_a_request(text: str) -> bool:
    return is_question(text) or _opens(text, "requests", after=("fillers", "corrections"))


def opens_a_correction(text: str) -> bool:
    return _opens(text, "corrections", after=("fillers",))


def _opens(text: str, kind: str, after: tuple[str, ...]) -> bool:
    return _pattern(kind, after).match(normalise(text[:_LOOKED_AT])) is not None


@cache
def _pattern(kind: str, after: tuple[str, ...]) -> regex.Pattern[str]:
    tables = tomllib.loads((files(__package__) / "openers.toml").read_text(encoding="utf-8"))

    def any_of(*kinds: str) -> str:
        phrases = (each for table in tables.values() for name in kinds for each in table[name])
        escaped = "|".join(regex.escape(normalise(each)) for each in phrases)
        return rf"\W*+(?:{escaped})(?:\b|(?<=\p{{Han}}))"

    return regex.compile(f"(?:{any_of(*after)}){{0,3}}{any_of(kind)}")

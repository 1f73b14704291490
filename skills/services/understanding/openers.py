"""Tells a request or a correction from an answer by a few words."""

from functools import cache

import regex

from skills.services.answers import is_question
from skills.services.text.normalising import normalise
from skills.services.text.tables import table_beside

_LOOKED_AT = 80


def opens_a_request(text: str) -> bool:
    return is_question(text) or _opens(text, "requests", after=("fillers", "corrections"))


def opens_a_correction(text: str) -> bool:
    return _opens(text, "corrections", after=("fillers",))


def sounds_like_a_change(text: str) -> bool:
    return opens_a_correction(text) or _has(text, "changes")


def sounds_like_undoing(text: str) -> bool:
    return _has(text, "undoings")


def is_command(text: str, keyword: str) -> bool:
    """Whether the keyword opens it as a verb: "track my order", not "broken on arrival"."""
    before, _, after = normalise(text[:_LOOKED_AT]).partition(keyword)
    is_object = after.strip()[:1].isdecimal() or _pattern("determiners", ()).match(after)
    return not before and bool(is_object)


def _has(text: str, kind: str) -> bool:
    return _anywhere(kind).search(normalise(text[:_LOOKED_AT])) is not None


def _opens(text: str, kind: str, after: tuple[str, ...]) -> bool:
    return _pattern(kind, after).match(normalise(text[:_LOOKED_AT])) is not None


@cache
def _anywhere(kind: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?:\b|(?=\p{{Han}})){_any_of(kind)}")


@cache
def _pattern(kind: str, after: tuple[str, ...]) -> regex.Pattern[str]:
    passed_over = rf"(?:\W*+{_any_of(*after)}){{0,3}}" if after else ""
    return regex.compile(rf"{passed_over}\W*+{_any_of(kind)}")


def _any_of(*kinds: str) -> str:
    tables = table_beside(__file__, "openers.toml")
    phrases = (each for table in tables.values() for kind in kinds for each in table[kind])
    escaped = "|".join(regex.escape(normalise(each)) for each in phrases)
    return rf"(?:{escaped})(?:\b|(?<=\p{{Han}}))"

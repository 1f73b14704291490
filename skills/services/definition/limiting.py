"""Holds a changed definition, or changed settings, to the limits that stored ones may be past."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.flow.paths import dig
from skills.services.text import patterns
from skills.services.validation.parsing import problems_with
from skills.services.validation.sizes import PAST_LIMIT

_TOO_COMPLEX = (
    f"The patterns together are past the limit of {limits.PATTERN_INSTRUCTIONS:,} instructions. "
    r"Write \p{L}+ for a long count such as \p{L}{1,300}."
)
_TOO_MANY_OPTIONS = (
    f"The questions together have more than the limit of {limits.OPTIONS_PER_SKILL:,} options."
)


def require_within_limits(model: type[BaseModel], data: object, stored: object = None) -> None:
    """A limit that `stored` was past already does not count, so that it can still be edited."""
    if _options_in(data) > limits.OPTIONS_PER_SKILL >= _options_in(stored):
        raise Invalid([Problem("steps", _TOO_MANY_OPTIONS, PAST_LIMIT)])
    if problems := _past_limits(model, data):
        allowed = set(map(_place, _past_limits(model, stored))) if stored else set()
        if new := [problem for problem in problems if _place(problem) not in allowed]:
            raise Invalid(new)
    if (path := _pattern_past_limit(data)) and not _pattern_past_limit(stored):
        raise Invalid([Problem(path, _TOO_COMPLEX, PAST_LIMIT)])


def _past_limits(model: type[BaseModel], data: object) -> list[Problem]:
    return problems_with(model, data, PAST_LIMIT)


def _place(problem: Problem) -> str:
    """Without positions, since items move."""
    return re.sub(r"\.\d+", "", problem.path)


def _options_in(data: object) -> int:
    steps = dig(data, ["steps"])
    steps = steps if isinstance(steps, list) else []
    lists = (dig(step, ["input_validation", "options"]) for step in steps)
    return sum(len(each) for each in lists if isinstance(each, list))


def _pattern_past_limit(data: object) -> str | None:
    """The path of the first. Those after it are not compiled."""
    room, seen = limits.PATTERN_INSTRUCTIONS, set()
    for path, pattern in _patterns_in(data, ""):
        if pattern not in seen and len(pattern) <= limits.PATTERN_CHARS:
            seen.add(pattern)
            if (room := room - patterns.instructions_in(pattern)) < 0:
                return path
    return None


def _patterns_in(data: Any, path: str) -> Iterator[tuple[str, str]]:
    """By their keys, because a draft may not parse."""
    if isinstance(data, list):
        data = dict(enumerate(data))
    for key, item in data.items() if isinstance(data, dict) else ():
        is_operand = key == "value" and data.get("operator") == "matches"
        if isinstance(item, str) and (key in ("pattern", "regex") or is_operand):
            yield f"{path}{key}", item
        elif isinstance(item, dict | list) and item and key != "value":  # a value is any JSON
            yield from _patterns_in(item, f"{path}{key}.")

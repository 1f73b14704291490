"""The lists of `words.toml`, with every language's together."""

from functools import cache
from typing import Any

import regex

from skills.services.text.tables import table_beside

# Chinese has no spaces, and Arabic writes "and" and "with" onto the next word.
START = r"(?<![\p{Latin}])"
END = r"(?!(?<=\p{Latin})\p{Latin}|(?<=\p{Arabic})[\p{Arabic}&&\p{L}])"
FLAGS = regex.V1 | regex.IGNORECASE | regex.MULTILINE


@cache
def tables() -> dict[str, Any]:
    return table_beside(__file__, "words.toml")


def any_of(name: str) -> str:
    """A pattern for any entry of a table."""
    return "(?:" + "|".join(each for entries in tables()[name].values() for each in entries) + ")"


@cache
def pattern(template: str) -> regex.Pattern[str]:
    """Compiled, with a table in place of each `{{name}}`."""
    return regex.compile(regex.sub(r"\{\{(\w+)\}\}", lambda name: any_of(name[1]), template), FLAGS)

"""`{{path}}` in a flow's text."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import regex

from skills.services import limits
from skills.services.validation.cleaning import to_json

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
# Past the first, keys are other people's: `@odata.count`, `Order No.`, `Total (USD)`, `dc:title`.
_PATH = regex.compile(r"[\w$@-]++(\.[\w$@#]([\w$@#:/.'’%-]| (?=[\w$@#%])| \([\w $%]++\))*+)?")


def placeholders_in(text: str) -> list[str]:
    return [inside.strip() for inside in _PLACEHOLDER.findall(text)]


def is_path(inside: str) -> bool:
    return _PATH.fullmatch(inside) is not None


def fill(text: str, value_of: Callable[[str], str]) -> str:
    """In one pass, so that braces inside a value stay as they are."""
    room = limits.FILLED_CHARS

    def value(found: re.Match[str]) -> str:
        nonlocal room
        words = value_of(found[1])[:room] if room else ""
        room -= len(words)
        return words

    return _PLACEHOLDER.sub(value, text)


def to_text(value: Any, yes: str = "true", no: str = "false") -> str:
    """A JSON value as a customer should read it."""
    match value:
        case None:
            return ""
        case bool():
            return yes if value else no
        case float():
            return format(Decimal(repr(value)).normalize(), "f")
        case list():
            return ", ".join(to_text(item, yes, no) for item in value if item is not None)
        case dict():
            return to_json(value)
    return str(value)

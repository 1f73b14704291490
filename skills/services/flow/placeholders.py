"""`{{path}}` and `{{path|format}}` in a flow's text."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import regex

from skills.services import limits
from skills.services.text.normalising import fold_digits
from skills.services.validation.cleaning import to_json

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
# Past the first, keys are other people's: `@odata.count`, `Order No.`, `Total (USD)`, `dc:title`.
_PATH = regex.compile(r"[\w$@-]++(\.[\w$@#]([\w$@#:/.'’%-]| (?=[\w$@#%])| \([\w $%]++\))*+)?")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)")


def placeholders_in(text: str) -> list[str]:
    """Their paths."""
    return [path for path, _ in formatted_placeholders_in(text)]


def formatted_placeholders_in(text: str) -> list[tuple[str, str | None]]:
    """The path and the format of each."""
    return [path_and_format(inside) for inside in _PLACEHOLDER.findall(text)]


def path_and_format(inside: str) -> tuple[str, str | None]:
    path, bar, format = inside.partition("|")
    return path.strip(), format.strip() if bar else None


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
    """A JSON value, spelled exactly. What customers read is in `formats.py`."""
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


def as_number(value: Any) -> Decimal | None:
    """The number that the value is, or that it spells."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    spelled = fold_digits(to_text(value).strip())
    return Decimal(spelled) if _NUMBER.fullmatch(spelled) else None

"""The one cleaner for JSON from outside: requests and tool answers."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from skills.services import limits
from skills.services.errors import Invalid

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NO_SPACES = str.maketrans("", "", " \t\r\n")
_TOO_DEEP = f"JSON may be nested at most {limits.JSON_DEPTH} deep."
_TOO_BIG = "A number must be finite and fit in 64 bits."
_SPELLED_BITS = 100_000  # spelling takes quadratic time


class NotJson(Invalid):
    """The text is not JSON at all, as opposed to JSON past a limit."""


def clean_text(text: str) -> str:
    """Drop NUL and lone surrogates, which databases and encoders refuse."""
    return _UNSTORABLE.sub("", text)


def clean(value: Any, path: tuple[str | int, ...] = (), *, spell_large: bool = False) -> Any:
    """A copy of `value` that is safe to store, or `Invalid`.

    With `spell_large`, an integer beyond 64 bits becomes a string instead of being refused.
    """
    try:
        return _cleaned(value, limits.JSON_DEPTH - len(path), spell_large)
    except _Unstorable as fault:
        place = ".".join(map(str, (*path, *reversed(fault.inside_out))))
        raise Invalid.at(place, str(fault)) from None


class _Unstorable(Exception):
    """It gathers its path on the way out, so that good values need none."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.inside_out: list[str | int] = []


def _cleaned(value: Any, depth_left: int, spell_large: bool) -> Any:
    if isinstance(value, str):
        return clean_text(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        if math.isfinite(value) if isinstance(value, float) else -(2**63) <= value < 2**64:
            return value
        if spell_large and isinstance(value, int) and value.bit_length() <= _SPELLED_BITS:
            return str(Decimal(value))  # `str` alone refuses a long integer
        raise _Unstorable(_TOO_BIG)
    if depth_left <= 0:
        raise _Unstorable(_TOO_DEEP)
    if not isinstance(value, (dict, list, tuple)):
        raise _Unstorable(f"A {type(value).__name__} is not a JSON value.")
    is_object, cleaned = isinstance(value, dict), {}
    for name, item in value.items() if isinstance(value, dict) else enumerate(value):
        key = clean_text(str(name)) if is_object else name
        try:
            cleaned[key] = _cleaned(item, depth_left - 1, spell_large)
        except _Unstorable as fault:
            fault.inside_out.append(key)
            raise
    return cleaned if is_object else list(cleaned.values())


def parse_json(
    source: str | bytes, *, spell_large: bool = False, most_values: int | None = None
) -> Any:
    try:
        if isinstance(source, bytes):
            source = source.decode(json.detect_encoding(source), "surrogatepass")
        if most_values and has_more_values(source, most_values):
            raise Invalid.at("", f"This has more than the limit of {most_values:,} JSON values.")
        parsed = json.loads(source, parse_int=_integer_or_digits if spell_large else None)
        return clean(parsed, spell_large=spell_large)
    except RecursionError:
        raise Invalid.at("", _TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise NotJson.at("", f"This is not valid JSON: {error}.") from None
    except UnicodeDecodeError:
        raise NotJson.at("", "This is not valid JSON: the text is not UTF-8.") from None
    except ValueError:  # an integer of more digits than Python will convert
        raise Invalid.at("", _TOO_BIG) from None


def parse_request(body: str | bytes) -> Any:
    return parse_json(body, most_values=limits.JSON_VALUES)


def has_more_values(text: str, most: int) -> bool:
    """Counted without parsing, since a parsed value takes up to 30 times the room of its text."""
    if sum(map(text.count, ",[{")) < most:
        return False
    most_quotes = 4 * most  # a value has two at most, and so has its key
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', most_quotes + 1)
    if len(pieces) > most_quotes + 1:
        return True
    outline = "s".join(pieces[::2]).translate(_NO_SPACES)
    empty = outline.count("[]") + outline.count("{}")
    return 1 + sum(map(outline.count, ",[{")) - empty > most


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def same_json(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells `true` from `1`."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def json_bytes(value: Any) -> int:
    return len(to_json(value).encode())


def _integer_or_digits(digits: str) -> int | str:
    return int(digits) if len(digits) <= len(str(2**64)) else digits

"""The one cleaner for JSON from outside: requests and tool answers."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from skills.services import limits
from skills.services.errors import Invalid

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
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
    if isinstance(value, str):
        return clean_text(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        if math.isfinite(value) if isinstance(value, float) else -(2**63) <= value < 2**64:
            return value
        if spell_large and isinstance(value, int) and value.bit_length() <= _SPELLED_BITS:
            return str(Decimal(value))  # `str` alone refuses a long integer
        raise _invalid(path, _TOO_BIG)
    if len(path) >= limits.JSON_DEPTH:
        raise _invalid(path, _TOO_DEEP)
    if isinstance(value, list | tuple):
        items = enumerate(value)
        return [clean(item, (*path, index), spell_large=spell_large) for index, item in items]
    if isinstance(value, dict):
        named = ((clean_text(str(key)), item) for key, item in value.items())
        return {key: clean(item, (*path, key), spell_large=spell_large) for key, item in named}
    raise _invalid(path, f"A {type(value).__name__} is not a JSON value.")


def parse_json(source: str | bytes, *, spell_large: bool = False) -> Any:
    try:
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


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def same_json(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells `true` from `1`."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def json_bytes(value: Any) -> int:
    return len(to_json(value).encode())


def _integer_or_digits(digits: str) -> int | str:
    return int(digits) if len(digits) <= len(str(2**64)) else digits


def _invalid(path: tuple[str | int, ...], message: str) -> Invalid:
    return Invalid.at(".".join(map(str, path)), message)

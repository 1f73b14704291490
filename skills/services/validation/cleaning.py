"""The one cleaner for JSON from outside: requests and tool answers."""

import json
import math
import re
from typing import Any

from skills.services import limits
from skills.services.errors import Invalid

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_TOO_DEEP = f"JSON may be nested at most {limits.JSON_DEPTH} deep."
_TOO_BIG = "A number must be finite and fit in 64 bits."


class NotJson(Invalid):
    """The text is not JSON at all, as opposed to JSON past a limit."""


def clean_text(text: str) -> str:
    """Drop NUL and lone surrogates, which databases and encoders refuse."""
    return _UNSTORABLE.sub("", text)


def clean(value: Any, path: tuple[str | int, ...] = ()) -> Any:
    """A copy of `value` that is safe to store, or `Invalid`."""
    if isinstance(value, str):
        return clean_text(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        if math.isfinite(value) if isinstance(value, float) else -(2**63) <= value < 2**64:
            return value
        raise _invalid(path, _TOO_BIG)
    if len(path) >= limits.JSON_DEPTH:
        raise _invalid(path, _TOO_DEEP)
    if isinstance(value, list | tuple):
        return [clean(item, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        named = ((clean_text(str(key)), item) for key, item in value.items())
        return {key: clean(item, (*path, key)) for key, item in named}
    raise _invalid(path, f"A {type(value).__name__} is not a JSON value.")


def parse_json(source: str | bytes) -> Any:
    try:
        return clean(json.loads(source))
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


def _invalid(path: tuple[str | int, ...], message: str) -> Invalid:
    return Invalid.at(".".join(map(str, path)), message)

"""Data that an operator types as rows of a name and a value."""

import json
import re
from collections.abc import Iterable
from typing import Any

from skills.services.errors import Invalid
from skills.services.flow.arguments import BadArgumentName, nest
from skills.services.validation.cleaning import clean

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")
_WORDS: dict[str, Any] = {"yes": True, "true": True, "no": False, "false": False, "[]": []}


def data_of(rows: Iterable[tuple[str, str]]) -> Any:
    """Dotted names nest, and a value with no name is the whole. Rows with no value are left out."""
    flat: dict[str, Any] = {}
    for name, value in ((name.strip(), value.strip()) for name, value in rows if value.strip()):
        if (key := f"data.{name}" if name else "data") in flat:
            raise Invalid.at("", f"“{name}” is given twice." if name else "Give each value a name.")
        flat[key] = _value_of(value)
    if "data" in flat and len(flat) > 1:
        raise Invalid.at("", "Give each value a name.")
    try:
        return clean(nest(flat).get("data", {}))
    except BadArgumentName as bad:
        raise Invalid.at("", f"“{bad.name.removeprefix('data.')}”: {bad}") from None


def _value_of(typed: str) -> Any:
    if len(typed) > 1 and typed[0] in '"“' and typed[-1] in '"”':
        return typed[1:-1]
    return json.loads(typed) if _NUMBER.fullmatch(typed) else _WORDS.get(typed.lower(), typed)

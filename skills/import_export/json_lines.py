"""Examples in JSON Lines."""

import io
import json
from collections.abc import Iterator
from typing import Any

from skills.import_export.columns import LABEL, NEEDED, TEXT
from skills.import_export.decoding import decode
from skills.import_export.examples import Example, tidy
from skills.import_export.skill_set import File
from skills.services.errors import Invalid, Problem


def json_examples(file: File, warnings: list[Problem]) -> Iterator[Example]:
    noted: set[str] = set()
    for number, line in enumerate(io.StringIO(decode(file), None), 1):
        if not tidy(line):
            continue
        place = f"{file.name}, row {number}"
        values = _object(tidy(line), place)
        keys = [next((key for key in kind if key in values), "") for kind in (TEXT, LABEL)]
        if not keys[0] and not values.keys() & {"instructions", "answer"}:
            raise Invalid.at(place, f"This row has no text. Its keys should name {NEEDED}.")
        keys += ["instructions", "answer"]
        for key in sorted(values.keys() - keys - noted):
            noted.add(key)
            warnings.append(Problem(file.name, f'The key "{key}" was not imported.'))
        yield Example(place, *(_text(values, key, place) if key else "" for key in keys))


def _object(line: str, place: str) -> dict[str, Any]:
    try:
        # Numbers stay as typed, objects come as tuples of pairs, and NaN is a missing value.
        pairs = json.loads(
            line,
            parse_int=str,
            parse_float=str,
            parse_constant=lambda _: None,
            object_pairs_hook=tuple,
        )
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON: {error.msg} (column {error.colno})."
        raise Invalid.at(place, f"{cause} Each line must hold one whole object.") from None
    except RecursionError:
        raise Invalid.at(place, "This JSON is nested too deep.") from None
    if not isinstance(pairs, tuple):
        raise Invalid.at(place, 'Each line must be an object, such as {"text": …, "skill": …}.')
    values: dict[str, Any] = {}
    for name, value in pairs:
        key = tidy(name).casefold()
        if key in values:
            raise Invalid.at(place, f'The key "{key}" is given twice.')
        values[key] = value
    return values


def _text(values: dict[str, Any], key: str, place: str) -> str:
    value = values.get(key)
    if isinstance(value, list | tuple):
        raise Invalid.at(place, f'"{key}" must be one text, not a list or an object.')
    return json.dumps(value) if isinstance(value, bool) else tidy(value or "")

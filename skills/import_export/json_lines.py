"""Examples in JSON Lines, or in a JSON list of such rows."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from skills.import_export.columns import KINDS, NEEDED, column_named, columns_of, require_few_rows
from skills.import_export.decoding import decode
from skills.import_export.examples import Example, tidy
from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.validation.cleaning import has_more_values


def json_examples(file: File, warnings: list[Problem]) -> Iterator[Example]:
    lines = enumerate(map(tidy, io.StringIO(decode(file), None)), 1)
    rows = ((f"{file.name}, row {number}", line) for number, line in lines if line)
    return _examples(rows, file.name, warnings)


def is_list_of_rows(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else None
    return isinstance(first, dict) and columns_of(dict(enumerate(first))) is not None


def listed_examples(items: list[Any], file_name: str, warnings: list[Problem]) -> Iterator[Example]:
    rows = ((f"{file_name}, {index}", json.dumps(item)) for index, item in enumerate(items))
    return _examples(rows, file_name, warnings)


def _examples(
    rows: Iterable[tuple[str, str]], file_name: str, warnings: list[Problem]
) -> Iterator[Example]:
    noted: set[str] = set()
    for count, (place, line) in enumerate(rows, 1):
        require_few_rows(count, file_name)
        values = _object(line, place)
        names = dict(enumerate(values))
        keys = [names.get(column_named(kind, names), "") for kind in KINDS]
        if not any([keys[0], *keys[2:]]):
            warnings.append(Problem(place, f"This row was skipped. Its keys should name {NEEDED}."))
            continue
        for key in sorted(values.keys() - keys - noted):
            noted.add(key)
            warnings.append(Problem(file_name, f'The key "{key}" was not imported.'))
        yield Example(place, *(_text(values, key, place) if key else "" for key in keys))


def _object(line: str, place: str) -> dict[str, Any]:
    if has_more_values(line, most := limits.JSON_VALUES):
        raise Invalid.at(place, f"This has more than the limit of {most:,} JSON values.")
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

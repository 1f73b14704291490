"""A tool's headers, parameters, test arguments and answer, as rows that need no JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from skills.services.errors import Invalid
from skills.services.flow.arguments import BadArgumentName, nest
from skills.services.text.normalising import fold_digits
from skills.services.validation.cleaning import clean, parse_json
from skills.tools.request import PLACEHOLDER
from skills.tools.secret_headers import secret_values

FormRow = dict[str, str]

ARGUMENT_TYPES = {"string": "Text", "number": "Number", "boolean": "Yes or no"}
PARAMETER_TYPES = ARGUMENT_TYPES | {"integer": "Whole number", "array": "List", "object": "Group"}
_BOOLEANS = {"yes": True, "true": True, "no": False, "false": False}


def headers_from(rows: list[FormRow], stored: dict[str, str], *, has_moved: bool) -> dict[str, str]:
    """A row without a value keeps the stored one, but no secret follows a tool to another site."""
    kept = {name.lower(): value for name, value in stored.items()}
    left_behind = set(secret_values(kept) if has_moved else ())
    named = _by_name(rows, "headers")
    if blank := [
        name for name in named if not named[name]["value"] and name.lower() in left_behind
    ]:
        raise Invalid.at(
            "headers",
            "The address is at another site, and stored values are not sent there. "
            f"Type the value of “{'”, “'.join(blank)}” again, or remove the row.",
        )
    headers = {}
    for name, row in named.items():
        if not row["value"] and name.lower() not in kept:
            raise Invalid.at("headers", f"“{name}” needs a value.")
        headers[name] = row["value"] or kept[name.lower()]
    return headers


def parameter_rows(schema: dict[str, Any] | None) -> list[FormRow]:
    """A type that a row cannot express is left empty."""
    required = _required(schema)
    return [_row(name, rules, name in required) for name, rules in _properties(schema).items()]


def schema_from(rows: list[FormRow], stored: dict[str, Any] | None) -> dict[str, Any] | None:
    """The stored schema with what the rows changed. Whatever rows cannot express stays."""
    if rows == parameter_rows(stored):
        return stored
    before, named = _properties(stored), _by_name(rows, "parameters")
    required = [name for name in _required(stored) if name not in before and name not in named]
    required += [name for name, row in named.items() if row["required"]]
    properties = {name: _property(row, before.get(name, {})) for name, row in named.items()}
    schema = {"type": "object", **(stored or {}), "properties": properties, "required": required}
    if not required:
        del schema["required"]
    return None if schema == {"type": "object", "properties": {}} else schema


def argument_rows(url: str, schema: dict[str, Any] | None) -> list[FormRow]:
    """What a test call will probably need."""
    types = dict.fromkeys(PLACEHOLDER.findall(url), "string")
    for row in parameter_rows(schema):
        types[row["name"]] = "number" if row["type"] == "integer" else row["type"]
    return [{"name": name, "type": kind, "value": ""} for name, kind in types.items()]


def arguments_from(rows: list[FormRow]) -> dict[str, Any]:
    named = _by_name([row for row in rows if row["value"]], "arguments")
    try:
        return dict(clean(nest({name: _argument(row) for name, row in named.items()})))
    except BadArgumentName as bad:
        raise Invalid.at("arguments", f"“{bad.name}”: {bad}") from None


def answer_rows(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each value under the path by which a flow reaches it."""
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from answer_rows(item, f"{path}.{key}" if path else str(key))
    elif isinstance(value, bool):
        yield path, "Yes" if value else "No"
    else:
        yield path, "" if value in (None, [], {}) else str(value)


def _by_name(rows: list[FormRow], field: str) -> dict[str, FormRow]:
    for name, count in Counter(row["name"] for row in rows).items():
        if not name:
            raise Invalid.at(field, "Every row needs a name.")
        if count > 1:
            raise Invalid.at(field, f"“{name}” is here twice.")
    return {row["name"]: row for row in rows}


def _properties(schema: dict[str, Any] | None) -> dict[str, Any]:
    return dict((schema or {}).get("properties", {}))


def _required(schema: dict[str, Any] | None) -> list[str]:
    required = (schema or {}).get("required")
    return required if isinstance(required, list) else []


def _row(name: str, rules: object, required: bool) -> FormRow:
    known = rules if isinstance(rules, dict) else {}
    kind = str(known.get("type"))
    return {
        "name": " ".join(name.split()),
        "type": kind if kind in PARAMETER_TYPES else "",
        "description": " ".join(str(known.get("description", "")).split()),
        "required": "yes" if required else "",
    }


def _property(row: FormRow, stored: Any) -> Any:
    before = _row(row["name"], stored, bool(row["required"]))
    if row == before:
        return stored
    if row["type"] and row["type"] != before["type"]:
        if row["type"] not in PARAMETER_TYPES:
            raise Invalid.at("parameters", f"Choose a type for “{row['name']}”.")
        # The old type's rules go with it. Models' APIs refuse a list that has no `items`.
        stored = {"type": row["type"]} | ({"items": {}} if row["type"] == "array" else {})
    rules = dict(stored) if isinstance(stored, dict) else {}
    rules.pop("description", None)
    return rules | ({"description": row["description"]} if row["description"] else {})


def _argument(row: FormRow) -> Any:
    name, text = row["name"], row["value"]
    if row["type"] == "boolean":
        if text.lower() not in _BOOLEANS:
            raise Invalid.at("arguments", f"“{name}” must be yes or no.")
        return _BOOLEANS[text.lower()]
    if row["type"] != "number":
        return text
    try:
        number = parse_json(fold_digits(text))
    except Invalid:
        number = None
    if type(number) not in (int, float):
        raise Invalid.at("arguments", f"“{name}” must be a number, such as 12 or 4.5.")
    return number

"""A tool's `parameters`: the JSON Schema that its arguments must fit."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from skills.services.flow.paths import dig
from skills.services.validation.cleaning import to_json

Schema = dict[str, Any]
_REASON_CHARS = 300


def schema_fault(schema: Schema) -> str | None:
    """Why arguments cannot be checked against this, if they cannot."""
    try:
        _validator(to_json(schema))
    except jsonschema_rs.ValidationError as error:
        return _reason(error)
    except ValueError as error:
        return str(error)[:_REASON_CHARS]
    return None


def arguments_fault(schema: Schema | None, arguments: dict[str, Any]) -> str | None:
    """Why these arguments must not be sent, in a sentence that quotes none of their values."""
    if schema is None:
        return None
    if fault := schema_fault(schema):
        return f"The tool's parameters are not a usable JSON Schema: {fault}."
    error = next(_validator(to_json(schema)).iter_errors(arguments), None)
    return f"The arguments do not fit the tool's parameters: {_reason(error)}." if error else None


def is_optional(schema: Schema | None, name: str) -> bool:
    """Whether the schema lists the argument with this dotted name, and does not require it."""
    places, is_required = parts_of(schema, schema), True
    for key in name.split("."):
        inside = [each["properties"][key] for each in places if key in each.get("properties", ())]
        is_required = not inside or any(key in each.get("required", ()) for each in places)
        if key.isdecimal():
            inside += [each["items"] for each in places if "items" in each]
        places = [part for each in inside for part in parts_of(each, schema)]
    return not is_required


def parts_of(
    place: Any, schema: Schema | None, joins: tuple[str, ...] = ("allOf", "anyOf")
) -> list[Schema]:
    """The place with all that it refers to or is made of, as generated schemas often are."""
    parts: list[Schema] = []
    waiting = [place]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict) and not any(part is each for each in parts):
            parts.append(part)
            waiting += [each for key in joins for each in part.get(key, ())]
            if str(part.get("$ref")).startswith("#/"):
                waiting.append(dig(schema, part["$ref"].split("/")[1:]))
    return parts


@lru_cache(maxsize=256)
def _validator(schema_json: str) -> jsonschema_rs.Validator:
    # Offline, so that a `$ref` cannot make the server fetch an address.
    return jsonschema_rs.validator_for(
        schema_json, offline=True, validate_formats=False, mask="the value"
    )


def _reason(error: jsonschema_rs.ValidationError) -> str:
    place = ".".join(map(str, error.instance_path))
    return (f'at "{place}", {error.message}' if place else error.message)[:_REASON_CHARS]

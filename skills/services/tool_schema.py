"""A tool's `parameters`: the JSON Schema that its arguments must fit."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from skills.services.cleaning import to_json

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
    place: Any = schema
    is_required = True
    for part in name.split("."):
        if not isinstance(place, dict):
            return False
        if part.isdecimal() and "items" in place:
            place, is_required = _resolved(place["items"], schema), True
        elif part in place.get("properties", ()):
            is_required = part in place.get("required", ())
            place = _resolved(place["properties"][part], schema)
        else:
            return False
    return not is_required


def _resolved(place: Any, schema: Schema | None) -> Any:
    """Schemas that are generated from models keep each nested object under `$defs`."""
    if not isinstance(place, dict) or not str(place.get("$ref")).startswith("#/"):
        return place
    target: Any = schema
    for key in place["$ref"].split("/")[1:]:
        target = target.get(key) if isinstance(target, dict) else None
    return target


@lru_cache(maxsize=256)
def _validator(schema_json: str) -> jsonschema_rs.Validator:
    # Offline, so that a `$ref` cannot make the server fetch an address.
    return jsonschema_rs.validator_for(
        schema_json, offline=True, validate_formats=False, mask="the value"
    )


def _reason(error: jsonschema_rs.ValidationError) -> str:
    place = ".".join(map(str, error.instance_path))
    return (f'at "{place}", {error.message}' if place else error.message)[:_REASON_CHARS]

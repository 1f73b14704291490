"""Strict models for outside input, and their errors in plain words with a path."""

from collections.abc import Sequence
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from skills.services.errors import Invalid, Problem

_MOST_PROBLEMS = 100
_WORDING = {
    "missing": "This is required.",
    "model_type": "This must be an object.",
    "model_attributes_type": "This must be an object.",
    "dict_type": "This must be an object.",
    "list_type": "This must be a list.",
    "string_type": "This must be a string.",
    "int_type": "This must be a whole number.",
    "float_type": "This must be a number.",
    "bool_type": "This must be true or false.",
    "literal_error": "This must be one of {expected}.",
    "string_too_short": "This must not be empty.",
    "string_too_long": "This is longer than the limit of {max_length:,} characters.",
    "too_short": "This must not be empty.",
    "too_long": "This has more than the limit of {max_length:,} items.",
    "greater_than": "This must be more than {gt:,}.",
    "greater_than_equal": "This must be at least {ge:,}.",
    "less_than_equal": "This must be at most {le:,}.",
    "union_tag_invalid": "This must be one of {expected_tags}.",
    "union_tag_not_found": "This is required.",
    "value_error": "{error}",
    "wrong_type": "This must be {expected}.",
}
_CODES = {
    "missing": "required",
    "union_tag_not_found": "required",
    "extra_forbidden": "unknown_key",
    "literal_error": "not_a_choice",
    "union_tag_invalid": "not_a_choice",
    "model_type": "wrong_type",
    "model_attributes_type": "wrong_type",
    "dict_type": "wrong_type",
    "list_type": "wrong_type",
    "string_type": "wrong_type",
    "bool_type": "wrong_type",
    "wrong_type": "wrong_type",
}


class Strict(BaseModel):
    """Refuses unknown keys and converts no types."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


M = TypeVar("M", bound=BaseModel)


def parse(model: type[M], data: object, *, default_language: str = "en") -> M:
    """Validate `data`, or raise `Invalid`. Plain strings given for a text are in the default."""
    try:
        return model.model_validate(data, context={"default_language": default_language})
    except ValidationError as error:
        details = error.errors(include_url=False, include_input=False)[:_MOST_PROBLEMS]
        raise Invalid([_problem(model, detail) for detail in details]) from None


def wrong_type(expected: str) -> PydanticCustomError:
    """The error for a validator to raise when a value is not of the `expected` type."""
    return PydanticCustomError("wrong_type", "Expected {expected}", {"expected": expected})


def _problem(model: type[BaseModel], detail: ErrorDetails) -> Problem:
    path, known_keys = _locate(model, detail["loc"])
    kind = detail["type"]
    if kind == "extra_forbidden":
        message = f"Unknown key. {_suggest(path[-1], known_keys)}"
    elif kind in _WORDING:
        message = _WORDING[kind].format(**detail.get("ctx", {}))
    else:
        message = f"{detail['msg']}."
    if kind.startswith("union_tag"):
        path.append("type")
    return Problem(".".join(path), message, _CODES.get(kind, ""))


def _suggest(key: str, known_keys: list[str]) -> str:
    nearest = get_close_matches(key[:100].lower(), known_keys, n=1, cutoff=0)
    return f'The nearest known key is "{nearest[0]}".' if nearest else "None is expected here."


def _locate(model: type[BaseModel], location: Sequence[str | int]) -> tuple[list[str], list[str]]:
    """The path without pydantic's union tags, and the keys of the object that holds its end."""
    path: list[str] = []
    known_keys: list[str] = []
    current: Any = model
    for part in location:
        options = _alternatives(current)
        if len(options) > 1:
            current = next((option for option in options if _tag(option) == part), Any)
            continue
        if part == "[key]":
            continue
        path.append(str(part))
        if fields := getattr(options[0], "model_fields", None):
            known_keys = list(fields)
            current = fields[part].annotation if part in fields else Any
        else:
            current = (get_args(options[0]) or (Any,))[-1]
    return path, known_keys


def _alternatives(annotation: Any) -> list[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [each for one in arguments if one is not NoneType for each in _alternatives(one)]
    return [annotation]


def _tag(option: Any) -> str:
    field = getattr(option, "model_fields", {}).get("type")
    return str(get_args(field.annotation)[0] if field else getattr(option, "__name__", ""))

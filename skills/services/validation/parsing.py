"""Strict models for outside input, and their errors in plain words with a path."""

import json
from collections.abc import Sequence
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from skills.services.errors import Invalid, Problem

_MOST_PROBLEMS = 100
_MOST_DETAILS = 1_000
# By pydantic's type of error, the problem's code and its message.
_WORDING = {
    "missing": ("required", "This is required."),
    "union_tag_not_found": ("required", "This is required."),
    "extra_forbidden": ("unknown_key", "Unknown key."),
    "model_type": ("wrong_type", "This must be an object."),
    "model_attributes_type": ("wrong_type", "This must be an object."),
    "dict_type": ("wrong_type", "This must be an object."),
    "list_type": ("wrong_type", "This must be a list."),
    "string_type": ("wrong_type", "This must be a string."),
    "bool_type": ("wrong_type", "This must be true or false."),
    "literal_error": ("not_a_choice", "This must be one of {expected}."),
    "union_tag_invalid": ("not_a_choice", "This must be one of {expected_tags}."),
    "int_type": ("", "This must be a whole number."),
    "float_type": ("", "This must be a number."),
    "string_too_short": ("", "This must not be empty."),
    "string_too_long": ("", "This is longer than the limit of {max_length:,} characters."),
    "too_short": ("", "This must not be empty."),
    "too_long": ("", "This has more than the limit of {max_length:,} items."),
    "greater_than": ("", "This must be more than {gt:,}."),
    "greater_than_equal": ("", "This must be at least {ge:,}."),
    "less_than_equal": ("", "This must be at most {le:,}."),
    "value_error": ("", "{error}"),
}


class Strict(BaseModel):
    """Refuses unknown keys and converts no types."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


M = TypeVar("M", bound=BaseModel)


def parse(model: type[M], data: object, *, default_language: str = "en", is_new: bool = False) -> M:
    """Validate `data`, or raise `Invalid`. Plain strings given for a text are in the default.

    `is_new` is for what a caller has just sent, which is also held to each `Limit`.
    """
    try:
        context = {"default_language": default_language, "is_new": is_new}
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise Invalid(_problems(model, error)) from None


def problems_with(model: type[BaseModel], data: object, kind: str) -> list[Problem]:
    """Those of one kind, were the data new."""
    try:
        model.model_validate(data, context={"is_new": True})
    except ValidationError as error:
        return _problems(model, error, kind)
    return []


def _problems(model: type[BaseModel], error: ValidationError, kind: str = "") -> list[Problem]:
    wanted = [detail for detail in _first_details(error) if kind in ("", detail["type"])]
    return [_problem(model, detail) for detail in wanted[:_MOST_PROBLEMS]]


def _first_details(error: ValidationError) -> list[ErrorDetails]:
    """pydantic lists all or none, and as objects they take ten times the room of their JSON."""
    if error.error_count() <= _MOST_DETAILS:
        return error.errors(include_url=False, include_input=False)
    text = error.json(include_url=False, include_input=False)
    details, end, decoder = [], 0, json.JSONDecoder()
    for _ in range(_MOST_DETAILS):
        detail, end = decoder.raw_decode(text, end + 1)  # after the bracket or a comma
        details.append(detail)
    return details


def _problem(model: type[BaseModel], detail: ErrorDetails) -> Problem:
    path, known_keys = _locate(model, detail["loc"])
    kind = detail["type"]
    code, wording = _WORDING.get(kind, (kind, "{msg}."))
    message = wording.format(**detail.get("ctx", {}), msg=detail["msg"])
    if kind == "extra_forbidden":
        message += f" {_suggest(path[-1], known_keys)}"
    if kind.startswith("union_tag"):
        path.append("type")
    return Problem(".".join(path), message, code)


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

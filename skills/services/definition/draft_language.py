"""A draft's plain strings are in its specialist's default language, whichever that is.

So before the draft meets another default language, the one that they were written in is spelt out.
"""

from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from skills.services.definition import Definition, Option, Text

Draft = TypeVar("Draft")


def with_explicit_language(draft: Draft, language: str) -> Draft:
    """A copy with each plain text as `{language: text}`. What is unknown or misshapen stays."""
    return cast(Draft, _explicit(draft, Definition, language))


def _explicit(value: Any, annotation: Any, language: str) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(value, str) and annotation == Text:
        return {language: value}
    if isinstance(value, str) and annotation is Option:
        return {"value": value, "label": {language: value}}
    if origin is Annotated:
        return _explicit(value, arguments[0], language)
    if origin in (Union, UnionType):
        # As each alternative in turn, since an unfinished step may not say which it is.
        for alternative in arguments:
            value = _explicit(value, alternative, language)
        return value
    if origin is list and isinstance(value, list):
        return [_explicit(item, arguments[0], language) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _explicit(item, arguments[1], language) for key, item in value.items()}
    if (
        isinstance(value, dict)
        and isinstance(annotation, type)
        and issubclass(annotation, BaseModel)
    ):
        fields = _annotations(annotation)
        return {key: _explicit(item, fields.get(key), language) for key, item in value.items()}
    return value


@cache
def _annotations(model: type) -> dict[str, Any]:
    return get_type_hints(model, include_extras=True)

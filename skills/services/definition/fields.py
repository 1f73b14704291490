"""The kinds of value that definitions, settings and requests are made of."""

import re
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import ZoneInfo

import phonenumbers
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationInfo
from pydantic_core import PydanticCustomError

from skills.services import limits
from skills.services.text.language import canonical_tag
from skills.services.validation.sizes import Limit

_Item = TypeVar("_Item")

_SLUG = "[a-z0-9]+([-_][a-z0-9]+)*"
_TOOL_NAME = "[A-Za-z0-9][A-Za-z0-9_-]*"


def _described(pattern: str) -> Any:
    """The pattern is for the schema alone: the validators' own errors are plainer."""
    return Field(max_length=limits.SLUG_CHARS, json_schema_extra={"pattern": f"^{pattern}$"})


def _slug(value: str) -> str:
    if not re.fullmatch(_SLUG, value):
        raise ValueError(
            "Use lower-case letters and digits, with single hyphens or underscores between them."
        )
    return value


def _tool_name(value: str) -> str:
    if not re.fullmatch(_TOOL_NAME, value):
        raise ValueError("Use letters, digits, hyphens and underscores.")
    return value


def _region(value: str) -> str:
    if value.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ValueError('This must be a two-letter country code, such as "US" or "AE".')
    return value.upper()


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError('This must be a time zone, such as "UTC" or "Asia/Dubai".') from None
    return name


def _expand_text(value: object, info: ValidationInfo) -> object:
    if isinstance(value, str):
        return {(info.context or {}).get("default_language", "en"): value}
    if not isinstance(value, dict):
        raise PydanticCustomError(
            "wrong_type", "This must be a string, or an object from language to string"
        )
    return value


def _scalar(value: object) -> object:
    if not isinstance(value, str | int | float):
        raise PydanticCustomError("wrong_type", "This must be a string, a number, true or false")
    return value


Slug = Annotated[str, _described(_SLUG), AfterValidator(_slug)]
ToolName = Annotated[str, _described(_TOOL_NAME), AfterValidator(_tool_name)]
ModelName = ToolName  # of a connection to a language model
Items = Annotated[list[_Item], Limit(limits.ITEMS)]
Name = Annotated[str, Field(max_length=limits.NAME_CHARS)]
Term = Annotated[str, Field(max_length=limits.TERM_CHARS)]
Path = Annotated[str, Field(max_length=500)]  # into a run's data, such as `order.items.0.sku`
Pattern = Annotated[str, Field(max_length=limits.PATTERN_CHARS)]
StepId = Annotated[str, Field(max_length=limits.SLUG_CHARS)]
Code = Annotated[str, Field(max_length=limits.CODE_CHARS)]
LongText = Annotated[str, Limit(limits.TEXT_CHARS)]
Language = Annotated[Code, AfterValidator(canonical_tag)]
Region = Annotated[Code, AfterValidator(_region)]
TimeZone = Annotated[Code, AfterValidator(_time_zone)]
Minutes = Annotated[int, Field(ge=1, le=366 * 24 * 60)]
Scalar = Annotated[
    Any,
    PlainValidator(_scalar, json_schema_input_type=str | float | bool),
    Limit(limits.TEXT_CHARS),
]
Priority = Literal["LOW", "MEDIUM", "HIGH", "CRITICAL"]
MoveName = Literal[
    "human", "cancel", "repeat", "wait", "dont_know", "back", "greeting", "thanks", "goodbye"
]
_ByLanguage = Annotated[dict[Language, LongText], Limit(limits.TRANSLATIONS)]
# What a customer reads, by language.
Text = Annotated[
    _ByLanguage, BeforeValidator(_expand_text, json_schema_input_type=LongText | _ByLanguage)
]

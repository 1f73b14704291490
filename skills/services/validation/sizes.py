"""Limits on what is sent from now on. What an earlier release stored past one is still read."""

from dataclasses import dataclass
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

PAST_LIMIT = "past_limit"  # the code of the problem

_KEYWORDS = {"string": "maxLength", "array": "maxItems", "object": "maxProperties"}


@dataclass(frozen=True)
class Limit:
    """The longest that an annotated string, list or map may be. It is checked before the items.

    Unlike `max_length`, it counts only in `parse(..., is_new=True)`.
    """

    most: int

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.with_info_before_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        schema = handler(core)
        for way in schema.get("anyOf", [schema]):
            if keyword := _KEYWORDS.get(way.get("type")):
                way.setdefault(keyword, self.most)
        return schema

    def _check(self, value: object, info: ValidationInfo) -> object:
        is_long = isinstance(value, str | list | dict) and len(value) > self.most
        if not (is_long and info.context and info.context.get("is_new")):
            return value
        if isinstance(value, str):
            message = f"This is longer than the limit of {self.most:,} characters"
        else:
            message = f"This has more than the limit of {self.most:,} items"
        raise PydanticCustomError(PAST_LIMIT, message)

"""Reads a tool's arguments into a model, or fails the call."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from skills.tools import ToolError

Shape = TypeVar("Shape", bound=BaseModel)


def read(shape: type[Shape], arguments: dict[str, Any]) -> Shape:
    try:
        return shape.model_validate(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        raise ToolError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None

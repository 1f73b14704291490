"""The arguments that a tool takes, from its URL and its schema."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from skills.services import limits
from skills.services.flow.tool_calls import BoundTool
from skills.services.flow.tool_schema import Schema, parts_of, schema_fault
from skills.services.shapes.shape import ANY, Kind, Shape

_KINDS: dict[str, Kind] = {
    "string": "text",
    "integer": "number",
    "number": "number",
    "boolean": "yes_no",
    "array": "list",
    "object": "group",
}


@dataclass(frozen=True)
class Parameter:
    name: str  # dotted
    is_required: bool
    shape: Shape = ANY
    description: str = ""

    def is_among(self, given: Collection[str]) -> bool:
        """Itself, a part of it, or an object that may hold it."""
        own = f"{self.name}."
        return any(own.startswith(f"{name}.") or name.startswith(own) for name in given)


def parameters_of(tool: BoundTool) -> list[Parameter]:
    """Those of its URL come first. An object that lists its properties is given as those."""
    # A tool that an earlier release stored may have a schema that is none.
    schema = tool.parameters if tool.parameters and not schema_fault(tool.parameters) else None
    listed = islice(_inside(schema, schema, "", True), limits.SHAPE_FIELDS)
    by_name = {each.name: each for each in listed}
    in_url = [
        replace(by_name.pop(name, Parameter(name, True)), is_required=True)
        for name in dict.fromkeys(tool.url_arguments)
    ]
    return [*in_url, *by_name.values()]


def _inside(place: Any, schema: Schema | None, prefix: str, is_needed: bool) -> Iterator[Parameter]:
    # What only one of several alternatives requires is not required.
    certain = parts_of(place, schema, ("allOf",))
    required = [name for part in certain for name in part.get("required", ())]
    properties = _properties(place, schema)
    for name in dict.fromkeys([*properties, *required]):
        inner, is_required = properties.get(name), is_needed and name in required
        # Only what is required is opened, which also ends most schemas that refer to themselves.
        is_opened = is_required and prefix.count(".") < limits.SHAPE_DEPTH
        if is_opened and any(each.get("required") for each in parts_of(inner, schema, ("allOf",))):
            yield from _inside(inner, schema, f"{prefix}{name}.", is_required)
        else:
            parts = parts_of(inner, schema)
            about = next((str(each["description"]) for each in parts if "description" in each), "")
            yield Parameter(prefix + name, is_required, _shape(parts), about[: limits.NAME_CHARS])


def _properties(place: Any, schema: Schema | None) -> dict[str, Any]:
    parts = parts_of(place, schema)
    return {name: inner for part in parts for name, inner in part.get("properties", {}).items()}


def _shape(parts: list[Schema]) -> Shape:
    kinds = {_KINDS[name] for part in parts if (name := str(part.get("type"))) in _KINDS}
    allowed = (value for part in parts for value in part.get("enum", ()))
    values = tuple((each, str(each)) for each in allowed if isinstance(each, str | int | float))
    return Shape(kinds.pop() if len(kinds) == 1 else "any", values=values)

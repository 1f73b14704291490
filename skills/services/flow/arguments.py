"""A tool step's arguments. Dotted names nest: `items.0.sku` makes a list of objects."""

from collections.abc import Collection, Mapping
from typing import Any

from skills.services import limits
from skills.services.definition import Constant, ToolStep
from skills.services.flow.paths import Scope, dig, is_index
from skills.services.flow.placeholders import to_text
from skills.services.flow.tool_calls import BoundTool
from skills.services.flow.tool_schema import arguments_fault, is_optional
from skills.services.text.masking import MASK


class BadArgumentName(ValueError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name = name


class BadArguments(Exception):
    """The call must not be made. The message quotes no data."""


def arguments_of(
    step: ToolStep, scope: Scope, tool: BoundTool | None, skipped: Collection[str]
) -> dict[str, Any]:
    """By dotted name, what to send. `skipped` are the keys of questions that were skipped.

    Those are left out, and so is an optional argument that has no value.
    """
    schema = tool.parameters if tool else None
    in_query = tool is not None and tool.takes_query
    arguments = {}
    for name, source in step.tool_input.items():
        if isinstance(source, Constant):
            arguments[name] = source.value
        elif (value := scope.lookup(source)) is not None and not (in_query and _is_blank(value)):
            arguments[name] = value
        elif not (is_optional(schema, name) or source.removeprefix("collected_data.") in skipped):
            raise BadArguments(f'The argument "{name}" needs "{source}", which has no value.')
    try:
        nested = nest(arguments)
        fault = arguments_fault(schema, nested) or _url_fault(tool, nested)
    except BadArgumentName as bad:  # leaving one out has left a gap in a list
        fault = str(bad)
    if fault:
        raise BadArguments(fault)
    return arguments


def _url_fault(tool: BoundTool | None, arguments: dict[str, Any]) -> str | None:
    """Found here as well as when the request is built, so that a mocked call fails too."""
    for name in tool.url_arguments if tool else ():
        if dig(arguments, name.split(".")) in (None, ""):
            return f'The tool\'s URL needs the argument "{name}", which has no value.'
    return None


def _is_blank(value: Any) -> bool:
    """A blank filter in a query is dropped or ignored, which leaves the request unfiltered."""
    if isinstance(value, dict | list):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return not to_text(value).strip()


def shown_arguments(step: ToolStep, sent: Mapping[str, Any], shown_scope: Scope) -> dict[str, Any]:
    """The same as they may be recorded. A part of a masked value is masked too."""
    sources = {name: step.tool_input[name] for name in sent}
    found = {name: shown_scope.lookup(at) for name, at in sources.items() if isinstance(at, str)}
    return dict(sent) | {name: MASK if value is None else value for name, value in found.items()}


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    for name in flat:
        if not all(part.strip() for part in name.split(".")):
            raise BadArgumentName(name, "No part of an argument's name may be empty.")
        if name.count(".") >= limits.JSON_DEPTH:
            raise BadArgumentName(name, f"Arguments nest at most {limits.JSON_DEPTH} deep.")
    return {key: _value(group, 1) for key, group in _grouped(flat, 0).items()}


def _grouped(flat: Mapping[str, Any], depth: int) -> dict[str, dict[str, Any]]:
    groups: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        groups.setdefault(name.split(".")[depth], {})[name] = value
    return groups


def _value(flat: Mapping[str, Any], depth: int) -> Any:
    """The value of the names that share their first `depth` parts."""
    if ended := [name for name in flat if name.count(".") < depth]:
        if len(flat) > 1:
            raise BadArgumentName(ended[0], "This is both a value and the start of another name.")
        return flat[ended[0]]
    values = {key: _value(group, depth + 1) for key, group in _grouped(flat, depth).items()}
    if not any(map(is_index, values)):
        return values
    positions = [str(position) for position in range(len(values))]
    if values.keys() != set(positions):
        raise BadArgumentName(next(iter(flat)), "A list's items are numbered from 0, with no gaps.")
    return [values[position] for position in positions]

"""A tool step's arguments. Dotted names nest: `items.0.sku` makes a list of objects."""

from collections.abc import Mapping
from typing import Any

from skills.services import limits
from skills.services.definition import Constant, ToolStep
from skills.services.paths import Scope, is_index


class BadArgumentName(ValueError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name = name


def arguments_of(step: ToolStep, scope: Scope) -> dict[str, Any]:
    return nest(
        {
            name: source.value if isinstance(source, Constant) else scope.lookup(source)
            for name, source in step.tool_input.items()
        }
    )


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

"""The parts of a tool's result that a flow reads, which are the ones worth typing in a test."""

from collections.abc import Iterator

from skills.services.definition import Definition, QuestionStep, Step, ToolStep
from skills.services.flow import paths

_MOST = 30


def names_read(definition: Definition, tool_step: ToolStep) -> list[str]:
    """In the order of the steps. The empty name is the whole result."""
    # What is read of a chosen option is read of an item in the list that it came from.
    lists = {
        step.input_key: _parts(source.path)
        for step in definition.steps
        if isinstance(step, QuestionStep) and (source := step.input_validation.options_from)
    }
    names: dict[str, None] = {}
    for path in (path for step in definition.steps for path in _paths_read(step)):
        if (parts := _parts(path)) and parts[0] in lists:
            parts = [*lists[parts[0]], "0", *parts[1:]]
        if parts[:1] == [tool_step.tool_result_key] and len(names) < _MOST:
            names[".".join(parts[1:])] = None
    leaves = [name for name in names if not any(other.startswith(f"{name}.") for other in names)]
    return [name for name in leaves if name] or leaves


def _parts(path: str) -> list[str]:
    root, *parts = paths.split(path, "collected_data")
    return parts if root == "collected_data" else []


def _paths_read(step: Step) -> Iterator[str]:
    yield from (path for _, path in step.paths_looked_up())
    if isinstance(step, QuestionStep) and (source := step.input_validation.options_from):
        for inside in (source.value, source.label):
            yield ".".join(filter(None, (source.path, "0", inside)))

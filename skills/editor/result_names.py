"""The parts of a tool's result that a flow reads, which are the ones worth typing in a test."""

from collections.abc import Iterable, Iterator

from skills.services.definition import CallStep, Definition, QuestionStep, Step, ToolStep
from skills.services.flow import paths

_MOST = 30


def names_read(
    definition: Definition, tool_step: ToolStep, callers: Iterable[tuple[Definition, CallStep]] = ()
) -> list[str]:
    """In the order of the steps. The empty name is the whole result.

    `callers` are the flows that wait for this one's data, the nearest first.
    """
    place = [tool_step.tool_result_key]
    found = list(_read_under(definition, place))
    for caller, call in callers:
        place = [call.result_key, *place]
        found += _read_under(caller, place)
    names = list(dict.fromkeys(found))[:_MOST]
    leaves = [name for name in names if not any(other.startswith(f"{name}.") for other in names)]
    return [name for name in leaves if name] or leaves


def _read_under(definition: Definition, place: list[str | None]) -> Iterator[str]:
    # What is read of a chosen option is read of an item in the list that it came from.
    lists = {
        step.input_key: _parts(source.path)
        for step in definition.questions
        if (source := step.input_validation.options_from)
    }
    for path in (path for step in definition.steps for path in _paths_read(step)):
        if (parts := _parts(path)) and parts[0] in lists:
            parts = [*lists[parts[0]], "0", *parts[1:]]
        if parts[: len(place)] == place:
            yield ".".join(parts[len(place) :])


def _parts(path: str) -> list[str]:
    root, *parts = paths.split(path, "collected_data")
    return parts if root == "collected_data" else []


def _paths_read(step: Step) -> Iterator[str]:
    yield from (path for _, path in step.paths_looked_up())
    if isinstance(step, QuestionStep) and (source := step.input_validation.options_from):
        for inside in (source.value, *source.item_paths.values()):
            yield ".".join(filter(None, (source.path, "0", inside)))

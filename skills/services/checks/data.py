"""Checks that what a step reads can be there, and that a tool gets what it needs."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import chain, islice

from skills.services import limits
from skills.services.definition import (
    ConditionStep,
    Definition,
    QuestionStep,
    SetStep,
    Step,
    ToolStep,
)
from skills.services.flow import paths
from skills.services.flow.comparisons import compared
from skills.services.flow.conditions import equal
from skills.services.flow.formats import split_format
from skills.services.flow.placeholders import formatted_placeholders_in
from skills.services.flow.tool_calls import BoundTool
from skills.services.shapes.parameters import parameters_of
from skills.services.shapes.shape import Shape
from skills.services.shapes.sources import FlowData, Source, Surroundings
from skills.services.validation.cleaning import to_json
from skills.services.validation.findings import Findings

_MOST_NAMED = 8
_MOST_WARNINGS = 100


def check_arguments(
    definition: Definition, tools: Mapping[str, BoundTool], findings: Findings
) -> None:
    takes = {name: parameters_of(tools[name]) for name in definition.called_tools & tools.keys()}
    for index, step in enumerate(definition.steps):
        if not isinstance(step, ToolStep):
            continue
        for each in takes.get(step.tool_name, ()):
            if each.is_required and not each.is_among(step.tool_input):
                message = f'The tool "{step.tool_name}" needs the argument "{each.name}".'
                findings.error(f"steps.{index}.tool_input", message, "missing_argument")


def check_reads(definition: Definition, surroundings: Surroundings, findings: Findings) -> None:
    """Only warnings: an example of a tool's answer may lack a field that other answers have."""
    faulty = {each.path for each in findings.errors}
    found = (each for each in _faults(FlowData(definition, surroundings)) if each[0] not in faulty)
    for place, fault in islice(found, _MOST_WARNINGS):
        findings.warn(place, fault)


def _faults(data: FlowData) -> Iterator[tuple[str, str]]:
    for index, step in enumerate(data.definition.steps):
        reads = dict.fromkeys(_paths_read(step))
        found = ((field, _fault_in(path, step, field, data)) for field, path in reads)
        for field, fault in chain(found, _wrong_kinds(step, data)):
            if fault:
                yield f"steps.{index}.{field}", fault


def _fault_in(path: str, step: Step, field: str, data: FlowData) -> str:
    root, *parts = paths.split(path, "collected_data")
    if root != "collected_data" or not parts or not (sources := data.by_key.get(parts[0])):
        return ""  # other checks report a key that nothing sets
    earlier = [each for each in sources if _comes_before(each, step, field, data)]
    # A host or another flow may start a flow that has no trigger with any data.
    starts_empty = data.definition.trigger.can_match and step.id in data.reachable
    if not earlier and starts_empty and not field.startswith("prefill_from"):
        return f'"{parts[0]}" has no value yet: no step that saves it leads here.'
    faults = [_missing_part(each.shape, parts) for each in earlier or sources]
    return faults[0] if all(faults) else ""


def _wrong_kinds(step: Step, data: FlowData) -> Iterator[tuple[str, str]]:
    source = step.input_validation.options_from if isinstance(step, QuestionStep) else None
    if source and data.shape_at(source.path).kind not in ("any", "list"):
        yield "input_validation.options_from.path", f'"{source.path}" is not a list.'
    for number, branch in enumerate(step.branches if isinstance(step, ConditionStep) else ()):
        for place, condition in enumerate(branch.conditions):
            shape = data.shape_at(condition.field)
            can_be = [True, False] if shape.kind == "yes_no" else [each for each, _ in shape.values]
            for value in compared(condition) if can_be and shape.kind != "list" else ():
                if not any(equal(each, value) for each in can_be):
                    fault = f'"{condition.field}" is never {to_json(value)}.'
                    yield f"branches.{number}.conditions.{place}.value", fault


def _paths_read(step: Step) -> Iterator[tuple[str, str]]:
    """Also those inside the items of a list."""
    yield from step.paths_looked_up()
    for field, text in step.texts.items():
        for path, format in formatted_placeholders_in("\n".join(text.values())):
            name, part = split_format(format or "")
            if name == "list" and part:
                yield field, f"{path}.0.{part}"
    if isinstance(step, QuestionStep) and (source := step.input_validation.options_from):
        for field, part in source.item_paths.items():
            yield f"input_validation.options_from.{field}", f"{source.path}.0.{part}"


def _comes_before(source: Source, step: Step, field: str, data: FlowData) -> bool:
    reads_its_own = isinstance(step, SetStep) or field == "tool_result_message"
    is_own = source.step is step and reads_its_own and not source.is_failure
    return is_own or step.id in data.readers(source)


def _missing_part(shape: Shape, parts: list[str]) -> str:
    for at, name in enumerate(parts[1 : limits.JSON_DEPTH], 1):
        whole, inner = ".".join(parts[:at]), shape.part(name)
        if inner and name not in shape.fields:  # little is known, so only a slip is reported
            swapped = (each for each in shape.fields if sorted(each) == sorted(name))
            if meant := next(swapped, None):
                return f'"{whole}" may have no field "{name}". Did you mean "{meant}"?'
        if inner is None:
            return f'"{whole}" has no field "{name}". {_what_it_has(shape, name)}'
        shape = inner
    return ""


def _what_it_has(shape: Shape, name: str) -> str:
    if shape.kind == "list":
        return "It is a list, whose items are numbered from 0."
    if close := get_close_matches(name, list(shape.fields)[: limits.SHAPE_FIELDS], 1):
        return f'Did you mean "{close[0]}"?'
    names = list(shape.fields)
    more = ", …" if len(names) > _MOST_NAMED else "."
    return f"It has: {', '.join(names[:_MOST_NAMED])}{more}" if names else "It is a single value."

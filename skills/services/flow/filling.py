"""Fills a text's placeholders from a run."""

from collections.abc import Callable, Iterator
from typing import Any

from skills.services.catalog import SkillVersion
from skills.services.definition import CallStep, Definition, QuestionStep, SetStep
from skills.services.flow import paths, placeholders
from skills.services.flow.conditions import equal
from skills.services.flow.formats import Style, format_value
from skills.services.flow.run import Run

FindFlow = Callable[[str], SkillVersion | None]  # by slug


def fill(words: str, run: Run, shown: paths.Scope, style: Style, find_flow: FindFlow) -> str:
    """`shown` is the run's masked scope."""

    def without_labels(inside: str) -> str:
        path, format = placeholders.path_and_format(inside)
        return format_value(shown.lookup(path), format, style)

    def label(value: Any, choices: list[QuestionStep]) -> str:
        for validation in (step.input_validation for step in choices):
            source = validation.options_from
            field = source and source.label_in(style.language, style.default_language)
            if field and (found := format_value(paths.dig(value, field.split(".")), None, style)):
                return found
            for option in validation.options:
                if equal(option.value, value) and (found := style.translate(option.label or {})):
                    return placeholders.fill(found, without_labels)
        return format_value(value, None, style)

    def text_of(inside: str) -> str:
        path, format = placeholders.path_and_format(inside)
        value = shown.lookup(path)
        if format is None and isinstance(value, str):
            return value
        items = value if isinstance(value, list) else [value]
        is_object = any(isinstance(item, dict) for item in items) and not style.is_for_agents
        if format == "label" or (format is None and is_object):
            choices = _choices_behind(path, run.skill.definition, find_flow)
            choices.sort(key=lambda step: step.id not in run.visits)
            return ", ".join(filter(None, (label(item, choices) for item in items)))
        return format_value(value, format, style)

    return placeholders.fill(words, text_of)


def _choices_behind(path: str, definition: Definition, find_flow: FindFlow) -> list[QuestionStep]:
    """Its own, and those of a flow that it calls if the path leads into that flow's result."""
    found = [s for s in questions_behind(path, definition) if s.input_validation.type == "choice"]
    root, *parts = paths.split(path, "collected_data")
    if root == "collected_data" and len(parts) > 1:
        for step in definition.writers.get(parts[0], []):
            if isinstance(step, CallStep) and (called := find_flow(step.skill)):
                found += _choices_behind(".".join(parts[1:]), called.definition, find_flow)
    return found


def questions_behind(path: str, definition: Definition) -> Iterator[QuestionStep]:
    """The questions whose answer may be at this path, also through `set` steps that copy it."""
    waiting, seen = [path], set()
    while waiting:
        root, *parts = paths.split(waiting.pop(), "collected_data")
        if root != "collected_data" or len(parts) != 1 or (key := parts[0]) in seen:
            continue
        seen.add(key)
        for step in definition.writers.get(key, []):
            if isinstance(step, QuestionStep):
                yield step
            elif isinstance(step, SetStep):
                copies = (a for a in step.assignments if a.key == key and a.operation == "copy")
                waiting += [each for copy in copies for each in copy.of if isinstance(each, str)]

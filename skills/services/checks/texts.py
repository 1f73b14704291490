"""Checks of what customers read: translations and placeholders."""

from collections.abc import Iterator
from itertools import islice

from skills.services import paths
from skills.services.checks.findings import Findings
from skills.services.definition import Definition, QuestionStep, Text, ToolStep
from skills.services.language import base_language
from skills.services.placeholders import is_path, placeholders_in

_MOST_NAMED = 5
_STEP_TEXTS = ("messages", "input_prompt", "tool_result_message", "transfer_reason")


def check_texts(definition: Definition, findings: Findings) -> None:
    texts = list(_texts(definition))
    languages = sorted({language for _, text, _ in texts for language in _written(text)})
    keys = {step.input_key for step in definition.steps if isinstance(step, QuestionStep)}
    keys |= {s.tool_result_key or "" for s in definition.steps if isinstance(s, ToolStep)}
    for path, text, required in texts:
        if not (written := _written(text)):
            if required:
                findings.error(path, "This must not be empty.")
            continue
        lacking = (tag for tag in languages if written.isdisjoint((tag, base_language(tag))))
        if missing := list(islice(lacking, _MOST_NAMED)):
            findings.warn(path, f"This has no translation in: {', '.join(missing)}.")
        if path.startswith("steps."):
            _check_placeholders(text, path, keys, findings)


def _written(text: Text) -> set[str]:
    return {language for language, words in text.items() if words.strip()}


def _check_placeholders(text: Text, path: str, keys: set[str], findings: Findings) -> None:
    for inside in dict.fromkeys(each for words in text.values() for each in placeholders_in(words)):
        root, *rest = paths.split(inside, "collected_data")
        if not is_path(inside):
            findings.error(path, f"Only a path may stand between braces: {{{{{inside}}}}}.")
        elif root == "collected_data" and rest and rest[0] not in keys:
            findings.warn(path, f"No step sets {{{{{inside}}}}}.")


def _texts(definition: Definition) -> Iterator[tuple[str, Text, bool]]:
    """Every text with its path, and whether it is required."""
    for index, template in enumerate(definition.response_templates):
        yield f"response_templates.{index}.text", template.text, True
    for index, rule in enumerate(definition.escalation_rules):
        yield f"escalation_rules.{index}.messages", rule.messages or {}, False
    for index, step in enumerate(definition.steps):
        for name, field in type(step).model_fields.items():
            if name in _STEP_TEXTS:
                yield f"steps.{index}.{name}", getattr(step, name) or {}, field.is_required()
        if isinstance(step, QuestionStep):
            path, validation = f"steps.{index}.input_validation", step.input_validation
            yield f"{path}.error_message", validation.error_message or {}, False
            for number, option in enumerate(validation.options):
                yield f"{path}.options.{number}.label", option.label or {}, False

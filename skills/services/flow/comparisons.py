"""Checks that a branch compares the flow's data with something that it can be."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from skills.services.answers import names_of
from skills.services.definition import Condition, Definition, Validation
from skills.services.flow import paths
from skills.services.flow.conditions import ORDERINGS, equal, holds, kind_of
from skills.services.flow.placeholders import to_text
from skills.services.text.normalising import normalise
from skills.services.validation.cleaning import to_json
from skills.services.validation.findings import Findings


def check_comparisons(
    conditions: list[Condition], root: str, definition: Definition, path: str, findings: Findings
) -> None:
    for index, condition in enumerate(conditions):
        _check_comparison(condition, root, definition, f"{path}.conditions.{index}", findings)


def _check_comparison(
    condition: Condition, default_root: str, definition: Definition, path: str, findings: Findings
) -> None:
    # A flow with no trigger is started by its host, which may bring any key as `data`.
    report_unset = findings.error if definition.trigger.can_match else findings.warn
    for field in ("field", "value_from"):
        if key := unset_key(getattr(condition, field), default_root, definition):
            report_unset(f"{path}.{field}", f'No step sets "{key}".')
    root, *parts = paths.split(condition.field, default_root)
    if len(parts) > 1:
        answers = _answers_read(f"{root}.{parts[0]}", default_root, definition)
        if answers and not any(each.options_from for each in answers):
            findings.error(f"{path}.field", f'The answer has no parts. Compare "{parts[0]}".')
    if fault := next(
        _faults(condition, _answers_read(condition.field, default_root, definition)), None
    ):
        findings.error(f"{path}.value", fault)


def unset_key(path: str | None, default_root: str, definition: Definition) -> str | None:
    """The key of the collected data that the path reads, if no step stores it."""
    root, *parts = paths.split(path or "", default_root)
    is_unset = root == "collected_data" and parts and parts[0] not in definition.writers
    return parts[0] if is_unset else None


def misnames_answer(condition: Condition, definition: Definition) -> bool:
    """Whether it plainly means an answer that it can never equal, such as "yes" for true."""
    answers = _answers_read(condition.field, "collected_data", definition)
    return any(_is_misnamed(value, answers) for value in _compared(condition))


def _answers_read(path: str, root: str, definition: Definition) -> list[Validation]:
    """The questions whose answer is at this path; none if anything else may be."""
    root, *parts = paths.split(path, root)
    is_key = root == "collected_data" and len(parts) == 1
    writers = definition.writers.get(parts[0], []) if is_key else []
    answers = [step.input_validation for step in writers if step.type == "collect_input"]
    return answers if len(answers) == len(writers) else []


def _compared(condition: Condition) -> list[Any]:
    if condition.operator == "in" and isinstance(condition.value, list):
        return [value for value in condition.value if value is not None]
    is_equality = condition.operator in ("eq", "neq") and condition.value is not None
    return [condition.value] if is_equality else []


def _faults(condition: Condition, answers: list[Validation]) -> Iterator[str]:
    if condition.operator in ORDERINGS and not (condition.value_from or kind_of(condition.value)):
        yield "This needs a number, or a date such as 2026-12-31."
    if condition.operator in ("contains", "matches", *ORDERINGS) and not condition.value_from:
        values = [_every_value(answer) for answer in answers]
        if (
            answers
            and all(values)
            and not any(_holds_for(condition, v) for vs in values for v in vs)
        ):
            yield f"This holds for no answer. {_what_it_is(answers[0], condition.field)}"
    for value in _compared(condition):
        if answers and not any(_can_be(answer, value) for answer in answers):
            hint = _what_it_is(answers[0], condition.field)
            yield f"The answer is never {to_json(value)}. {hint}"


def _every_value(answer: Validation) -> list[Any]:
    """Empty unless there are only so many."""
    return [True, False] if answer.type == "yes_no" else [each.value for each in answer.options]


def _holds_for(condition: Condition, value: Any) -> bool:
    scope = paths.Scope({"collected_data": {"it": value}}, "collected_data", UTC)
    return holds(condition.model_copy(update={"field": "it"}), scope)


def _is_misnamed(value: Any, answers: list[Validation]) -> bool:
    if any(_can_be(answer, value) for answer in answers):
        return False
    names = (name for answer in answers for each in answer.options for name in names_of(each))
    return any(answer.type == "yes_no" for answer in answers) or normalise(to_text(value)) in names


def _can_be(answer: Validation, value: Any) -> bool:
    match answer.type:
        case "yes_no":
            return isinstance(value, bool)
        case "number" | "date":
            return kind_of(value) == answer.type
        case "choice" if answer.options_from:
            return not answer.options_from.value or isinstance(value, dict | list)
        case "choice":
            return any(equal(option.value, value) for option in answer.options)
    return not isinstance(value, bool | dict | list)


def _what_it_is(answer: Validation, field: str) -> str:
    match answer.type:
        case "yes_no":
            return "A yes/no answer is true or false, not a text."
        case "number":
            return "It is a number."
        case "date":
            return "It is a date, such as 2026-12-31."
        case "choice" if answer.options_from:
            return f'It is a whole item, so compare "{field}.{answer.options_from.value}".'
        case "choice":
            values = ", ".join(to_json(option.value) for option in answer.options[:10])
            return f"It is an option's value, not its label: {values}."
    return "It is a text."

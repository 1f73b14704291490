"""Checks that a branch compares the flow's data with something that it can be."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from skills.services.answers import names_of
from skills.services.definition import (
    CallStep,
    Condition,
    Definition,
    QuestionStep,
    SetStep,
    Step,
    Validation,
)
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
        if answers and not any(each.options_from or each.multiple for each in answers):
            findings.error(f"{path}.field", f'The answer has no parts. Compare "{parts[0]}".')
    writers = _writers(condition.field, default_root, definition)
    is_result = writers and all(isinstance(step, CallStep) for step in writers)
    if is_result and _needs_one_value(condition):
        message = f'This is all of that flow\'s data. Compare one key of it: "{parts[0]}.KEY".'
        findings.error(f"{path}.field", message)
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
    return any(_is_misnamed(value, answers) for value in compared(condition))


def _writers(path: str, root: str, definition: Definition) -> list[Step]:
    root, *parts = paths.split(path, root)
    is_key = root == "collected_data" and len(parts) == 1
    return definition.writers.get(parts[0], []) if is_key else []


def _answers_read(path: str, root: str, definition: Definition) -> list[Validation]:
    """What questions and sums store at this path; none if anything else may be there."""
    key, answers = paths.split(path, root)[-1], []
    for step in _writers(path, root, definition):
        if isinstance(step, QuestionStep):
            answers.append(step.input_validation)
        elif isinstance(step, SetStep) and not any(
            each.key == key and each.operation == "copy" for each in step.assignments
        ):
            answers.append(Validation(type="number"))
        else:
            return []
    return answers


def _needs_one_value(condition: Condition) -> bool:
    """Whether it makes no sense of an object."""
    if condition.operator in ("eq", "neq", "in"):
        return any(not isinstance(value, dict) for value in compared(condition))
    return True


def compared(condition: Condition) -> list[Any]:
    if condition.operator == "in" and isinstance(condition.value, list):
        return [value for value in condition.value if value is not None]
    is_equality = condition.operator in ("eq", "neq") and condition.value is not None
    return [condition.value] if is_equality else []


def _faults(condition: Condition, answers: list[Validation]) -> Iterator[str]:
    if condition.operator in ORDERINGS and not (condition.value_from or kind_of(condition.value)):
        yield "This needs a number, a date such as 2026-12-31, or a time such as 09:30."
    is_test = condition.operator in ("contains", "matches", *ORDERINGS) and not condition.value_from
    if is_test and answers and not any(_may_hold(condition, answer) for answer in answers):
        yield f"This holds for no answer. {_what_it_is(answers[0], condition.field)}"
    for value in compared(condition):
        if answers and not any(_can_be(answer, value) for answer in answers):
            hint = _what_it_is(answers[0], condition.field)
            yield f"The answer is never {to_json(value)}. {hint}"


def _may_hold(condition: Condition, answer: Validation) -> bool:
    if answer.multiple:
        return condition.operator == "contains" and _can_be(answer, [condition.value])
    if answer.type in ("number", "date", "time") and condition.operator in ORDERINGS:
        return kind_of(condition.value) == answer.type
    values = [True, False] if answer.type == "yes_no" else [each.value for each in answer.options]
    return not values or any(_holds_for(condition, value) for value in values)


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
        case "choice" if answer.multiple:
            one = answer.model_copy(update={"multiple": False})
            return isinstance(value, list) and all(_can_be(one, each) for each in value)
        case "number" | "date" | "time":
            return kind_of(value) == answer.type
        case "choice" if answer.options_from:
            return not answer.options_from.value or isinstance(value, dict | list)
        case "choice":
            return any(equal(option.value, value) for option in answer.options)
    return not isinstance(value, bool | dict | list)


def _what_it_is(answer: Validation, field: str) -> str:
    values = ", ".join(to_json(option.value) for option in answer.options[:10])
    match answer.type:
        case "yes_no":
            return "A yes/no answer is true or false, not a text."
        case "number":
            return "It is a number."
        case "date":
            return "It is a date, such as 2026-12-31."
        case "time":
            return "It is a time, such as 09:30."
        case "choice" if answer.multiple:
            return f'It is a list, so ask whether it "contains" one of {values or "its items"}.'
        case "choice" if answer.options_from:
            return f'It is a whole item, so compare "{field}.{answer.options_from.value}".'
        case "choice":
            return f"It is an option's value, not its label: {values}."
    return "It is a text."

"""A set step copies values, counts a list or does decimal arithmetic, and stores the results."""

from decimal import Context, Decimal
from functools import reduce
from typing import Any

from skills.services.definition import Constant, Definition, SetStep
from skills.services.definition.steps import Assignment
from skills.services.events import ValuesSet
from skills.services.flow import paths
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.comparisons import unset_key
from skills.services.flow.filling import questions_behind
from skills.services.flow.placeholders import as_number
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.text.masking import MASK
from skills.services.validation.cleaning import same_json
from skills.services.validation.findings import Findings

_EXACT = Context(prec=200)
_ARITHMETIC = {"add": _EXACT.add, "subtract": _EXACT.subtract, "multiply": _EXACT.multiply}
_LARGEST_WHOLE = 2**63 - 1
_LARGEST_ROUNDED = 10**11  # below this, a JSON number still holds four decimals


class _Unusable(Exception):
    """An assignment cannot be made. The message quotes no data."""


class SetHandler(StepHandler[SetStep]):
    def enter(self, active: ActiveRun) -> Next:
        step, before = self.step, active.run
        try:
            for assignment in step.assignments:
                _assign(assignment, active)
        except _Unusable as fault:
            active.run = before  # all of them or none
            return active.refuse(step, "unreadable_value", "condition_failed", str(fault))
        values = {each.key: active.run.shown_data[each.key] for each in step.assignments}
        active.events.append(ValuesSet(step_id=step.id, values=values))
        return active.go_to(step.next_step_id)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        if not self.step.assignments:
            findings.error(f"{path}.assignments", "This must not be empty.")
        for index, assignment in enumerate(self.step.assignments):
            here = f"{path}.assignments.{index}.of"
            _check_operand_count(assignment, here, findings)
            for place, source in enumerate(assignment.of):
                if isinstance(source, Constant):
                    _check_constant(assignment, source.value, f"{here}.{place}", findings)
                elif key := unset_key(source, "collected_data", definition):
                    findings.warn(f"{here}.{place}", f'No step sets "{key}".')
                elif assignment.operation in _ARITHMETIC:
                    self._check_answer(source, definition, f"{here}.{place}", findings)

    def _check_answer(
        self, source: str, definition: Definition, path: str, findings: Findings
    ) -> None:
        asked = list(questions_behind(source, definition))
        if any(step.input_validation.type in ("yes_no", "date", "time", "email") for step in asked):
            findings.warn(path, f'"{source}" is not a number, so this step would fail.')
        elif any(step.optional for step in asked) and not self.step.on_failure_step_id:
            findings.warn(path, f'This step fails if the customer skips "{source}".')


def _assign(assignment: Assignment, active: ActiveRun) -> None:
    operands = [_operand(source, active) for source in assignment.of]
    (real, shown), first = operands[0], _named(assignment.of[0])
    if assignment.operation == "count":
        if not isinstance(real, list | None):
            raise _Unusable(f"{first} is not a list.")
        real = len(real or [])
        shown = real if isinstance(shown, list | None) else MASK
    elif assignment.operation != "copy":
        is_masked = not all(same_json(*operand) for operand in operands)
        real = _calculated(assignment, [value for value, _ in operands])
        shown = MASK if is_masked else real
    if not active.store(assignment.key, real):
        raise _Unusable(f'With "{assignment.key}" the run\'s data would pass the limit of 1 MB.')
    active.show(assignment.key, active.run.mask(shown))


def _operand(source: str | Constant, active: ActiveRun) -> tuple[Any, Any]:
    """Its real value and its shown one. Only a constant or a skipped answer may be null."""
    if isinstance(source, Constant):
        return source.value, source.value
    run, turn_context = active.run, active.turn_context
    if (real := turn_context.scope(run).lookup(source)) is not None:
        shown = turn_context.shown_scope(run).lookup(source)
        return real, MASK if shown is None else shown  # a part of a masked value
    root, *parts = paths.split(source, "collected_data")
    if root == "collected_data" and ".".join(parts) in run.data:
        return None, None
    raise _Unusable(f"{_named(source)} is missing.")


def _calculated(assignment: Assignment, values: list[Any]) -> int | float:
    numbers: list[Decimal] = []
    for source, value in zip(assignment.of, values, strict=True):
        if (number := as_number(value)) is None:
            raise _Unusable(f"{_named(source)} is not a number.")
        if number.copy_abs() > _LARGEST_WHOLE:
            raise _Unusable(f"{_named(source)} is too large.")
        numbers.append(number)
    result = reduce(_ARITHMETIC[assignment.operation], numbers)
    size = result.copy_abs()
    if size <= _LARGEST_WHOLE:
        if result == int(result):
            return int(result)
        if size < _LARGEST_ROUNDED or result == as_number(float(result)):
            return float(result)
    raise _Unusable(f'"{assignment.key}" would be too large.')


def _named(source: str | Constant) -> str:
    return f'"{source}"' if isinstance(source, str) else "A constant"


def _check_operand_count(assignment: Assignment, path: str, findings: Findings) -> None:
    operation, count = assignment.operation, len(assignment.of)
    if operation not in _ARITHMETIC:
        if count != 1:
            findings.error(path, f"Give exactly one value to {operation}.")
    elif count < 2:
        report = findings.warn if count else findings.error
        report(path, f"Give two or more numbers to {operation}.")


def _check_constant(assignment: Assignment, value: Any, path: str, findings: Findings) -> None:
    if assignment.operation in _ARITHMETIC and as_number(value) is None:
        findings.error(path, "This must be a number.")
    elif assignment.operation == "count" and not isinstance(value, list):
        findings.error(path, "Only a list can be counted.")

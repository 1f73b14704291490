"""Checks of a flow's steps and of the ways between them."""

from collections.abc import Iterable, Mapping

from skills.services.checks import rules
from skills.services.checks.comparisons import check_comparison, unset_key
from skills.services.checks.findings import Findings
from skills.services.checks.question import check_validation
from skills.services.definition import (
    Condition,
    ConditionStep,
    Definition,
    QuestionStep,
    Step,
    ToolStep,
)
from skills.services.flow.arguments import BadArgumentName, nest
from skills.services.flow.paths import RESERVED_KEYS
from skills.services.settings import SpecialistSettings


def check_flow(definition: Definition, settings: SpecialistSettings, findings: Findings) -> None:
    seen: set[str] = set()
    for index, step in enumerate(definition.steps):
        path = f"steps.{index}"
        findings.require(f"{path}.id", step.id)
        if step.id in seen:
            message = f'An earlier step already has the id "{step.id}".'
            findings.error(f"{path}.id", message, "duplicate_step_id", id=step.id)
        seen.add(step.id)
        for field, target in step.links.items():
            if target is not None and target not in definition.steps_by_id:
                findings.error(f"{path}.{field}", f'There is no step "{target}".')
        match step:
            case QuestionStep():
                _check_key(step.input_key, f"{path}.input_key", findings)
                for number, source in enumerate(step.prefill_from):
                    rules.check_path(source, f"{path}.prefill_from.{number}", findings)
                check_validation(step.input_validation, f"{path}.input_validation", findings)
            case ConditionStep():
                for number, branch in enumerate(step.branches):
                    here = f"{path}.branches.{number}"
                    rules.check_conditions(branch.conditions, here, findings)
                    _check_comparisons(
                        branch.conditions, "collected_data", definition, here, findings
                    )
            case ToolStep():
                _check_tool_step(step, path, definition, settings, findings)
    if definition.steps:
        _check_graph(definition.steps, findings)
        for index, rule in enumerate(definition.escalation_rules):
            here = f"escalation_rules.{index}"
            _check_comparisons(rule.conditions, "classification", definition, here, findings)


def _check_comparisons(
    conditions: list[Condition], root: str, definition: Definition, path: str, findings: Findings
) -> None:
    for index, condition in enumerate(conditions):
        check_comparison(condition, root, definition, f"{path}.conditions.{index}", findings)


def _check_key(key: str, path: str, findings: Findings) -> None:
    if key in RESERVED_KEYS:
        findings.error(path, f'"{key}" is a reserved name. Choose another.')
    elif "." in key or key != key.strip():
        findings.error(path, "A key may have no dots, and no spaces at its ends.", "malformed_key")
    else:
        findings.require(path, key)


def _check_tool_step(
    step: ToolStep,
    path: str,
    definition: Definition,
    settings: SpecialistSettings,
    findings: Findings,
) -> None:
    if step.tool_name not in settings.tools:
        message = f'The tool "{step.tool_name}" is not bound to this specialist.'
        code = "unbound_tool" if step.tool_name else "no_tool"
        findings.error(f"{path}.tool_name", message, code, tool=step.tool_name)
    if step.tool_result_key is not None:
        _check_key(step.tool_result_key, f"{path}.tool_result_key", findings)
    for name, source in step.tool_input.items():
        if isinstance(source, str):
            rules.check_path(source, f"{path}.tool_input.{name}", findings)
            if key := unset_key(source, "collected_data", definition):
                findings.warn(f"{path}.tool_input.{name}", f'No step sets "{key}".')
    try:
        nest(step.tool_input)
    except BadArgumentName as bad:
        findings.error(f"{path}.tool_input.{bad.name}", str(bad))


def _check_graph(steps: list[Step], findings: Findings) -> None:
    ways = {step.id: [target for target in step.links.values() if target] for step in steps}
    reachable = _reached([steps[0].id], ways)
    unasked = {step.id: ways[step.id] for step in steps if not isinstance(step, QuestionStep)}
    in_reported_loop: set[str] = set()
    for index, step in enumerate(steps):
        if step.id not in reachable:
            findings.warn(f"steps.{index}", "No step leads here.")
        elif step.id in unasked and step.id not in in_reported_loop:
            onward = _reached(unasked[step.id], unasked)
            if step.id in onward:
                in_reported_loop |= onward
                findings.warn(f"steps.{index}", "This step is in a loop with no question in it.")


def _reached(starts: Iterable[str], ways: Mapping[str, list[str]]) -> set[str]:
    reached: set[str] = set()
    waiting = list(starts)
    while waiting:
        if (step_id := waiting.pop()) not in reached:
            reached.add(step_id)
            waiting.extend(ways.get(step_id, ()))
    return reached

"""Checks of a flow's steps and of the ways between them."""

import re
from collections.abc import Iterable, Mapping

from skills.services.definition import CallStep, Definition, QuestionStep, Step
from skills.services.definition.checks import check_path
from skills.services.flow.comparisons import check_comparisons
from skills.services.flow.paths import RESERVED_KEYS
from skills.services.flow.placeholders import is_path
from skills.services.settings import SpecialistSettings
from skills.services.steps import handler_for
from skills.services.validation.findings import Findings


def check_flow(definition: Definition, settings: SpecialistSettings, findings: Findings) -> None:
    seen: set[str] = set()
    for index, step in enumerate(definition.steps):
        path = f"steps.{index}"
        findings.require(f"{path}.id", step.id)
        if step.id in seen:
            message = f'An earlier step already has the id "{step.id}".'
            findings.error(f"{path}.id", message, "duplicate_step_id", id=step.id)
        seen.add(step.id)
        for field, target in step.exits.items():
            if target is not None and target not in definition.steps_by_id:
                findings.error(f"{path}.{field}", f'There is no step "{target}".')
        for field, key in step.writes.items():
            _check_key(key, f"{path}.{field}", findings)
        for key in step.input if isinstance(step, CallStep) else ():
            _check_key(key, f"{path}.input.{key}", findings)
        for field, source in step.reads.items():
            check_path(source, f"{path}.{field}", findings)
        handler_for(step).check(path, definition, settings, findings)
    if definition.steps:
        _check_graph(definition.steps, findings)
        for index, rule in enumerate(definition.escalation_rules):
            here = f"escalation_rules.{index}"
            check_comparisons(rule.conditions, "classification", definition, here, findings)


def _check_key(key: str, path: str, findings: Findings) -> None:
    if key in RESERVED_KEYS:
        findings.error(path, f'"{key}" is a reserved name. Choose another.')
    elif "." in key or key != key.strip():
        findings.error(path, "A key may have no dots, and no spaces at its ends.", "malformed_key")
    elif key and not is_path(key):
        usable = re.sub(r"\W+", "_", key).strip("_") or "answer"
        findings.warn(path, f'A text cannot name this as {{{{{key}}}}}. Call it "{usable}".')
    else:
        findings.require(path, key)


def _check_graph(steps: list[Step], findings: Findings) -> None:
    ways = {step.id: [target for target in step.exits.values() if target] for step in steps}
    reachable = _reached([steps[0].id], ways)
    may_ask = QuestionStep | CallStep
    unasked = {step.id: ways[step.id] for step in steps if not isinstance(step, may_ask)}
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

"""Warns of a condition on a sentiment or an urgency that the engine never finds."""

from collections.abc import Iterator, Sequence
from datetime import UTC

from skills.services.classifying import VALUES
from skills.services.definition import Condition, ConditionStep, Definition, EscalationRule
from skills.services.errors import Problem
from skills.services.flow import paths
from skills.services.flow.conditions import holds
from skills.services.settings import SpecialistSettings
from skills.services.validation.cleaning import to_json


def skill_warnings(definition: Definition) -> Iterator[Problem]:
    yield from _in_conditions(definition.trigger.conditions, "trigger", "classification")
    yield from _in_rules(definition.escalation_rules)
    for index, step in enumerate(definition.steps):
        for place, branch in enumerate(step.branches if isinstance(step, ConditionStep) else ()):
            owner = f"steps.{index}.branches.{place}"
            yield from _in_conditions(branch.conditions, owner, "collected_data")


def classification_warnings(settings: SpecialistSettings) -> list[Problem]:
    """Of the specialist's own rules. With `classify` off, the values are the host's to choose."""
    return [] if settings.classify == "off" else list(_in_rules(settings.escalation_rules))


def _in_rules(rules: Sequence[EscalationRule]) -> Iterator[Problem]:
    for index, rule in enumerate(rules):
        yield from _in_conditions(rule.conditions, f"escalation_rules.{index}", "classification")


def _in_conditions(conditions: Sequence[Condition], owner: str, root: str) -> Iterator[Problem]:
    for index, condition in enumerate(conditions):
        match paths.split(condition.field, root):
            case ["classification", key] if key in VALUES and condition.value_from is None:
                for value in _never_found(condition, VALUES[key])[:1]:
                    yield Problem(
                        f"{owner}.conditions.{index}.value",
                        f"A condition looks for the {key} {to_json(value)}, which only your own "
                        f"classifier could send. The engine finds: {', '.join(VALUES[key])}.",
                    )


def _never_found(condition: Condition, found: Sequence[str]) -> list[object]:
    is_list = condition.operator == "in" and isinstance(condition.value, list)
    values = condition.value if is_list else [condition.value]
    operator = "eq" if is_list or condition.operator == "neq" else condition.operator
    scopes = [paths.Scope({"context": {"it": each}}, "context", UTC) for each in found]
    tests = (Condition(field="it", operator=operator, value=v) for v in values if v is not None)
    return [test.value for test in tests if not any(holds(test, scope) for scope in scopes)]

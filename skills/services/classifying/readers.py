"""Finds what reads the classification, so that a specialist which reads none pays for none."""

from collections.abc import Iterable, Iterator, Sequence

from skills.services.definition import Condition, Definition, EscalationRule
from skills.services.definition.rules import paths_in
from skills.services.flow import paths
from skills.services.settings import SpecialistSettings

VALUES = {"sentiment": ("negative", "neutral", "positive"), "urgency": ("normal", "high")}


def reads_classification(settings: SpecialistSettings, definitions: Iterable[Definition]) -> bool:
    """Whether anything reads `sentiment` or `urgency`, or the whole that holds them."""
    return any(
        root == "classification" and (not keys or keys[0] in VALUES)
        for root, *keys in _paths_read(settings, definitions)
    )


def _paths_read(
    settings: SpecialistSettings, definitions: Iterable[Definition]
) -> Iterator[list[str]]:
    yield from _in_rules(settings.escalation_rules)
    for definition in definitions:
        yield from _in_conditions(definition.trigger.conditions)
        yield from _in_rules(definition.escalation_rules)
        for step in definition.steps:
            yield from (paths.split(path, "collected_data") for _, path in step.paths_looked_up())


def _in_rules(rules: Sequence[EscalationRule]) -> Iterator[list[str]]:
    return (path for rule in rules for path in _in_conditions(rule.conditions))


def _in_conditions(conditions: Sequence[Condition]) -> Iterator[list[str]]:
    return (paths.split(path, "classification") for path in paths_in(conditions, "").values())

"""Checks of the parts that triggers, steps and settings share."""

import re
from collections.abc import Sequence

from skills.services import limits
from skills.services.definition.rules import Condition, EscalationRule, paths_in
from skills.services.text import patterns
from skills.services.text.normalising import normalise
from skills.services.validation.findings import Findings

_ASCII_ONLY_CLASS = re.compile(r"(?<!\\)(\\\\)*\\[bBwW]")


def check_pattern(pattern: str, path: str, findings: Findings) -> None:
    if len(pattern) > limits.PATTERN_CHARS:
        findings.error(path, f"A pattern may have at most {limits.PATTERN_CHARS:,} characters.")
    elif fault := patterns.fault_in(pattern):
        findings.error(path, f"This is not a valid pattern: {fault}.")
    elif _ASCII_ONLY_CLASS.search(pattern) and any(
        letter.isalpha() and not letter.isascii() for letter in pattern
    ):
        findings.warn(path, r"\b and \w know only English letters. Use \pL for any letter.")


def check_path(value: str, path: str, findings: Findings) -> None:
    if not all(part.strip() for part in value.split(".")):
        findings.error(path, 'This must name some data, such as "context.plan".', "no_path")


def check_terms(terms: Sequence[str], path: str, findings: Findings) -> None:
    for index, term in enumerate(terms):
        findings.require(f"{path}.{index}", normalise(term))


def check_conditions(conditions: Sequence[Condition], path: str, findings: Findings) -> None:
    for field, source in paths_in(conditions, path).items():
        check_path(source, field, findings)
    check_operands(conditions, path, findings)


def check_operands(conditions: Sequence[Condition], path: str, findings: Findings) -> None:
    """Each condition must compare with one thing, which suits its operator."""
    for index, condition in enumerate(conditions):
        here = f"{path}.conditions.{index}"
        if condition.value_from is not None:
            if condition.value is not None:
                findings.error(
                    f"{here}.value", "Give a value or value_from, not both.", "both_values"
                )
        elif condition.offset_days is not None:
            message = "This shifts the date that value_from names."
            findings.error(f"{here}.offset_days", message, "offset_needs_value_from")
        elif condition.operator == "in" and not isinstance(condition.value, list):
            findings.error(f"{here}.value", 'The operator "in" needs a list.', "needs_list")
        elif condition.operator == "matches" and isinstance(condition.value, str):
            check_pattern(condition.value, f"{here}.value", findings)
        elif condition.operator == "matches":
            findings.error(
                f"{here}.value", 'The operator "matches" needs a pattern.', "needs_pattern"
            )


def check_escalation_rules(rules: Sequence[EscalationRule], findings: Findings) -> None:
    for index, rule in enumerate(rules):
        path = f"escalation_rules.{index}"
        if not (rule.moves or rule.keywords or rule.intents or rule.conditions):
            message = "A rule needs a move, a keyword, an intent or a condition to fire on."
            findings.error(path, message)
        check_terms(rule.keywords, f"{path}.keywords", findings)
        check_terms(rule.intents, f"{path}.intents", findings)
        check_conditions(rule.conditions, path, findings)

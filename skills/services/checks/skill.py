"""Checks of everything in a definition but its steps."""

from collections.abc import Callable

from skills.services import limits
from skills.services.definition import Definition, Trigger
from skills.services.definition.checks import (
    check_conditions,
    check_escalation_rules,
    check_pattern,
    check_terms,
)
from skills.services.rules import red_line_patterns
from skills.services.settings import SpecialistSettings
from skills.services.text.normalising import bare, normalise
from skills.services.validation.findings import Findings


def check_skill(definition: Definition, settings: SpecialistSettings, findings: Findings) -> None:
    findings.require("name", definition.name)
    _check_kind(definition, settings, findings)
    _check_answer(definition, settings, findings)
    _check_trigger(definition.trigger, findings)
    check_escalation_rules(definition.escalation_rules, findings)
    for index, line in enumerate(definition.red_lines):
        findings.require(f"red_lines.{index}.rule", line.rule)
        if line.pattern:
            check_pattern(line.pattern, f"red_lines.{index}.pattern", findings)
    for index, name in enumerate(definition.tools):
        if name not in settings.tools:
            findings.warn(
                f"tools.{index}",
                f'The tool "{name}" is not bound to this specialist, so it will not be offered.',
                "tool_not_offered",
                tool=name,
            )


def check_shared_terms(
    trigger: Trigger, owners_of: Callable[[str], list[str]], findings: Findings
) -> None:
    for field, terms in (("topics", trigger.topics), ("keywords", trigger.keywords)):
        for index, term in enumerate(terms):
            if others := owners_of(normalise(term)):
                findings.warn(
                    f"trigger.{field}.{index}", f'"{term}" also triggers {", ".join(others[:5])}.'
                )


def _check_kind(definition: Definition, settings: SpecialistSettings, findings: Findings) -> None:
    trigger, has_instructions = definition.trigger, bool(definition.instructions.strip())
    if definition.steps:
        if has_instructions:
            findings.error("instructions", "A skill has instructions or steps, never both.")
        return
    if definition.timeout_minutes:
        findings.warn("timeout_minutes", "Only a flow times out.")
    if not (has_instructions or _answers(definition)):
        if settings.replies_plainly:
            findings.error("answer", "Write an answer for customers, or steps.")
        else:
            message = "A skill needs instructions or steps. An answer may replace instructions."
            findings.error("instructions", message)
    if not trigger.can_match:
        findings.error("trigger", "Guidance needs a topic, a keyword, an intent or an example.")


def _check_answer(definition: Definition, settings: SpecialistSettings, findings: Findings) -> None:
    answers = _answers(definition)
    if definition.steps:
        if answers:
            findings.error("answer", "A flow has no answer. Its steps say what customers read.")
        return
    if settings.replies_plainly and not answers and definition.instructions.strip():
        message = "With no model, customers get nothing from instructions. Write them an answer."
        findings.warn("answer", message)
    spellings = [red_line_patterns.spellings(answer) for answer in answers]
    for line in definition.red_lines:
        if line.pattern and any(red_line_patterns.is_found(line.pattern, *s) for s in spellings):
            findings.error("answer", f'This crosses the red line "{line.rule}".')


def _answers(definition: Definition) -> list[str]:
    return [words for words in (definition.answer or {}).values() if words.strip()]


def _check_trigger(trigger: Trigger, findings: Findings) -> None:
    if len(trigger.topics) + len(trigger.keywords) > limits.TERMS_PER_SKILL:
        findings.error(
            "trigger.keywords",
            f"A skill may have at most {limits.TERMS_PER_SKILL} keywords and topics.",
        )
    for field in ("topics", "keywords", "intents", "examples", "counter_examples"):
        check_terms(getattr(trigger, field), f"trigger.{field}", findings)
    for index, example in enumerate(trigger.examples if trigger.counter_examples else ()):
        if bare(example) in trigger.bare_counter_examples:
            findings.error(f"trigger.examples.{index}", "This is also a counter-example.")
    check_conditions(trigger.conditions, "trigger", findings)

"""Errors, which block a publish, and warnings, which do not. Each names its path."""

from collections.abc import Callable
from dataclasses import dataclass

from skills.services.checks import classification, flow, locale, questions, skill, texts
from skills.services.checks.data import check_arguments, check_reads
from skills.services.definition import Definition
from skills.services.definition.checks import check_escalation_rules, check_terms
from skills.services.errors import Invalid, Problem
from skills.services.settings import SpecialistSettings
from skills.services.shapes.sources import Surroundings
from skills.services.validation.findings import Findings
from skills.services.validation.parsing import parse


@dataclass(frozen=True)
class Report:
    definition: Definition | None  # None if the data has not even the shape of one
    errors: list[Problem]
    warnings: list[Problem]


def check(
    data: object,
    settings: SpecialistSettings,
    *,
    owners_of: Callable[[str], list[str]] | None = None,
    surroundings: Callable[[], Surroundings] = Surroundings,
) -> Report:
    """`owners_of` gives the slugs of the other live skills that have a normalised term.

    `surroundings` is asked only about a flow that calls a tool or another flow.
    """
    try:
        definition = parse(Definition, data, default_language=settings.default_language)
    except Invalid as invalid:
        return Report(None, invalid.problems, [])
    findings = Findings()
    skill.check_skill(definition, settings, findings)
    if owners_of:
        skill.check_shared_terms(definition.trigger, owners_of, findings)
    flow.check_flow(definition, settings, findings)
    questions.check_questions(definition, findings)
    texts.check_texts(definition, findings)
    known = surroundings() if definition.called_tools or definition.called_flows else Surroundings()
    check_arguments(definition, known.tools, findings)
    check_reads(definition, known, findings)
    if settings.classify != "off":
        for warning in classification.skill_warnings(definition):
            findings.warn(warning.path, warning.message)
    for need in locale.unmet_needs(definition, settings):
        findings.error(need.path, need.advice)
    return Report(definition, findings.errors, findings.warnings)


def check_settings(settings: SpecialistSettings) -> list[Problem]:
    findings = Findings()
    check_escalation_rules(settings.escalation_rules, findings)
    check_terms(settings.cancel_phrases, "cancel_phrases", findings)
    locale.check_own_needs(settings, findings)
    if settings.model is None:
        if settings.fallback_model:
            findings.error(
                "fallback_model", "A fallback needs a model to stand in for. Choose one."
            )
        if settings.classify == "model":
            findings.error("classify", "Classifying by model needs a model. Choose one.")
    return findings.errors

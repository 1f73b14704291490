"""Keeps every `call_flow` of a live flow able to run. Callers hold the specialist's lock."""

from collections.abc import Collection, Mapping

from django.db.models import F, Q, TextField
from django.db.models.functions import Cast

from skills.models import Skill, Specialist, Version
from skills.services.checks.calls import CallGraph
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem, SkillInUse


def require_working_calls(
    specialist: Specialist, changed: Mapping[Skill, Definition | None]
) -> None:
    """Before each skill gets this definition, or with None is taken down."""
    if problems := call_problems(specialist, changed):
        raise Invalid([problem for found in problems.values() for problem in found])


def call_problems(
    specialist: Specialist, changed: Mapping[Skill, Definition | None]
) -> dict[str, list[Problem]]:
    """By slug. Raises `SkillInUse` if a live flow would lose one that it calls."""
    given = {skill: definition for skill, definition in changed.items() if definition}
    called = {slug for definition in given.values() for slug in definition.called_flows}
    down = {skill.slug for skill in changed if skill not in given}
    stored = _published(specialist, called, leaving_out=[skill.slug for skill in given])
    after = [(slug, enabled and slug not in down, each) for slug, enabled, each in stored]
    after += [(skill.slug, skill.enabled, definition) for skill, definition in given.items()]
    live = CallGraph({slug: definition for slug, enabled, definition in after if enabled})
    # A flow that is switched off may call another such, so that the two can be imported.
    published = CallGraph({slug: definition for slug, _, definition in after})

    problems = {
        skill.slug: found
        for skill, definition in given.items()
        if definition.kind == "flow"
        and (found := (live if skill.enabled else published).problems(skill.slug, definition))
    }
    for skill, definition in () if problems else changed.items():
        is_live_flow = definition and definition.kind == "flow" and skill.enabled
        if not is_live_flow and (reason := live.why_needed(skill.slug)):
            raise SkillInUse(f"{reason} It must stay a live flow until no live flow calls it.")
    return problems


def _published(
    specialist: Specialist, called: Collection[str], leaving_out: Collection[str]
) -> list[tuple[str, bool, Definition]]:
    """Slug, `enabled` and definition of the skills that are `called`, or that may call a flow."""
    skills = specialist.skills.filter(archived_at=None).exclude(slug__in=leaving_out)
    versions = (
        Version.objects.of(specialist.organization_id)
        .filter(pk__in=skills.values("published"))
        .annotate(slug=F("skill__slug"), enabled=F("skill__enabled"))
        .alias(text=Cast("definition", TextField()))
        .filter(Q(slug__in=called) | Q(text__contains='"call_flow"'))
    )
    return [
        (version.slug, version.enabled, definition)
        for version in versions
        if (definition := version.read_or_none())  # a damaged one is not served
    ]

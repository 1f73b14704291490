"""What must stay true of a specialist's live skills. Callers hold the specialist's lock."""

from collections.abc import Iterator, Set

from django.db.models import Count, F, Sum

from skills.models import Skill, Specialist, Version
from skills.models.skill import LIVE
from skills.services import limits
from skills.services.checks.locale import unmet_needs
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem, ToolInUse


def require_fit_to_serve(skill: Skill, version: Version) -> None:
    """Before `version` becomes what customers get from `skill`."""
    try:
        definition = version.read()
    except Invalid as error:
        raise Invalid.at("version", f"Version {version.number} is damaged: {error}") from None
    specialist = skill.specialist
    if unbound := definition.called_tools.difference(specialist.settings.tools):
        raise ToolInUse(
            f'Version {version.number} calls the tool "{min(unbound)}", which is not bound to '
            f'"{specialist.slug}". Bind it first.'
        )
    if needs := unmet_needs(definition, specialist.settings):
        raise Invalid([Problem(need.path, need.advice) for need in needs])
    _require_room(skill, version)


def require_uncalled(specialist: Specialist, tool_names: Set[str]) -> None:
    """Before these tools are unbound."""
    if not tool_names:
        return
    for slug, definition in _live_definitions(specialist):
        if called := definition.called_tools & tool_names:
            raise ToolInUse(
                f'The live flow "{slug}" of "{specialist.slug}" calls the tool '
                f'"{min(called)}". Change, disable or unpublish that flow first.'
            )


def require_locale_unneeded(specialist: Specialist) -> None:
    """Before the specialist is saved with its region or time zone cleared."""
    settings = specialist.settings
    for slug, definition in _live_definitions(specialist):
        for need in unmet_needs(definition, settings):
            raise Invalid.at(
                need.setting,
                f'The live skill "{slug}" reads {need.what}, so it needs the {need.setting_name}. '
                "Change, disable or unpublish that skill first.",
            )


def _live_definitions(specialist: Specialist) -> Iterator[tuple[str, Definition]]:
    """Each after its skill's slug."""
    versions = Version.objects.of(specialist.organization_id).filter(
        pk__in=specialist.skills.filter(LIVE).values("published")
    )
    for version in versions.annotate(slug=F("skill__slug")).iterator(chunk_size=100):
        try:
            definition = version.read()
        except Invalid:
            continue  # it is not served, so it needs nothing
        yield version.slug, definition


def _require_room(skill: Skill, version: Version) -> None:
    others = skill.specialist.skills.filter(LIVE).exclude(pk=skill.pk)
    used = others.aggregate(skills=Count("pk"), terms=Sum("published__term_count", default=0))
    if used["skills"] >= limits.LIVE_SKILLS:
        raise Invalid.at("", f"A specialist may have at most {limits.LIVE_SKILLS:,} live skills.")
    if used["terms"] + version.term_count > limits.TERMS_PER_SPECIALIST:
        raise Invalid.at(
            "trigger",
            f"A specialist's live skills may have at most {limits.TERMS_PER_SPECIALIST:,} keywords "
            f"and topics. The others have {used['terms']:,}, and this one {version.term_count:,}.",
        )


def require_room_for_examples(skill: Skill, version: Version) -> None:
    """Disabled skills count: they stay in the fit."""
    others = skill.specialist.skills.filter(archived_at=None).exclude(pk=skill.pk)
    used = others.aggregate(count=Sum("published__example_count", default=0))["count"]
    if used + version.example_count > limits.EXAMPLES_PER_SPECIALIST:
        raise Invalid.at(
            "trigger.examples",
            f"A specialist's published skills may have at most {limits.EXAMPLES_PER_SPECIALIST:,} "
            f"examples and counter-examples. The others have {used:,}, and this one "
            f"{version.example_count:,}.",
        )

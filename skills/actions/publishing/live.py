"""What must stay true of a specialist's live skills. Callers hold the specialist's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set

from django.db.models import F

from skills.models import Skill, Specialist, Version
from skills.models.skill import LIVE
from skills.services import limits
from skills.services.checks.locale import unmet_needs
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem, ToolInUse

_EXAMPLES = "examples and counter-examples in its published skills"


def require_servable(specialist: Specialist, version: Version) -> None:
    """Before customers get `version`."""
    try:
        definition = version.read()
    except Invalid as error:
        raise Invalid.at("version", f"Version {version.number} is damaged: {error}") from None
    settings = specialist.settings
    if unbound := definition.called_tools.difference(settings.tools):
        raise ToolInUse(
            f'Version {version.number} calls the tool "{min(unbound)}", which is not bound to '
            f'"{specialist.slug}". Bind it first.'
        )
    if needs := unmet_needs(definition, settings):
        raise Invalid([Problem(need.path, need.advice) for need in needs])


def require_room(specialist: Specialist, changed: Iterable[Skill]) -> None:
    """Before these skills are saved. A change that adds nothing is never refused."""
    published = specialist.skills.filter(archived_at=None).exclude(published=None)
    columns = "slug", "enabled", "published__term_count", "published__example_count"
    usage = {row[0]: _usage(*row[1:]) for row in published.values_list(*columns)}
    before = sum(usage.values(), Counter[str]())
    for skill in changed:
        usage.pop(skill.slug, None)
        if (version := skill.published) and not skill.archived_at:
            usage[skill.slug] = _usage(skill.enabled, version.term_count, version.example_count)
    after = sum(usage.values(), Counter[str]())
    problems = [
        Problem(path, f"A specialist may have at most {most:,} {what}. This would make {count:,}.")
        for key, most, path, what in (
            ("skills", limits.LIVE_SKILLS, "", "live skills"),
            ("terms", limits.TERMS_PER_SPECIALIST, "trigger", "live keywords and topics"),
            ("examples", limits.EXAMPLES_PER_SPECIALIST, "trigger.examples", _EXAMPLES),
        )
        if (count := after[key]) > max(most, before[key])
    ]
    if problems:
        raise Invalid(problems)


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
        if definition := version.read_or_none():  # a damaged one is not served, so needs nothing
            yield version.slug, definition


def _usage(enabled: bool, terms: int, examples: int) -> Counter[str]:
    """A disabled skill's examples count, because they stay in the fit."""
    live = {"skills": 1, "terms": terms} if enabled else {}
    return Counter(examples=examples, **live)

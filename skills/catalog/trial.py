"""What a specialist's catalog would be if some drafts were published."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Max

from skills.catalog.knowledge import with_knowledge
from skills.catalog.live import catalog_of, with_meaning
from skills.models import Skill, Specialist
from skills.semantic.fits import fit_id_for, published_triggers
from skills.services.catalog import Catalog, LiveSkill
from skills.services.definition import Definition
from skills.services.flow.tool_calls import BoundTool
from skills.services.matcher.meaning.rows import rows_of
from skills.services.settings import SpecialistSettings

DRAFT = "draft"  # the version id of a definition that no version holds yet


def as_if_published(
    specialist: Specialist,
    drafts: Mapping[Skill, Definition],
    now: datetime,
    *,
    switch_on: bool = True,
    backdatings: Mapping[str, timedelta] | None = None,
    setup: tuple[SpecialistSettings, list[BoundTool]] | None = None,
) -> Catalog:
    """The catalog with these definitions published at `now`, and by default switched on.

    An import may date some earlier, by slug, and bring its own settings and tools.
    """
    live = catalog_of(specialist)
    live.require_loaded()
    tried = {
        str(skill.id): _published(
            skill, draft, now - (backdatings or {}).get(skill.slug, timedelta())
        )
        for skill, draft in drafts.items()
    }
    off = set() if switch_on else {str(skill.id) for skill in drafts if not skill.enabled}
    skills = [skill for skill in {**live.skills, **tried}.values() if skill.id not in off]
    settings, tools = setup or (live.settings, list(live.tools.values()))
    catalog = Catalog.build(settings, skills, tools, live.broken - tried.keys())
    triggers = {skill_id: skill.definition.trigger for skill_id, skill in tried.items()}

    def find_fit() -> UUID:
        return fit_id_for(specialist, rows_of(published_triggers(specialist) | triggers))

    catalog, _ = with_meaning(catalog, specialist.organization_id, find_fit)
    return with_knowledge(catalog, live.knowledge)


def _published(skill: Skill, draft: Definition, now: datetime) -> LiveSkill:
    if skill.published and skill.published_at and skill.published.holds(draft):
        # Publishing what is published already moves nothing, so it wins no tie.
        number, version_id, at = skill.published.number, str(skill.published_id), skill.published_at
    else:
        latest = skill.versions.aggregate(latest=Max("number", default=0))["latest"]
        number, version_id, at = latest + 1, DRAFT, now
    return LiveSkill(str(skill.id), skill.slug, number, version_id, draft, at)

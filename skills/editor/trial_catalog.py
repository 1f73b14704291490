"""What a specialist's catalog would be if some drafts were published."""

from collections.abc import Mapping
from datetime import datetime

from django.db.models import Max

from skills.models import Skill
from skills.services.catalog import Catalog, LiveSkill
from skills.services.definition import Definition
from skills.services.errors import Unavailable

DRAFT = "draft"  # the version id of a definition that no version holds yet


def as_if_published(live: Catalog, drafts: Mapping[Skill, Definition], now: datetime) -> Catalog:
    """`live`, with these skills switched on and their definitions published at `now`."""
    if live.failed:
        raise Unavailable("The specialist could not be loaded. Try again.")
    tried = {str(skill.id): _published(skill, draft, now) for skill, draft in drafts.items()}
    skills = {**live.skills, **tried}.values()
    return Catalog.build(live.settings, skills, live.tools.values(), live.broken - tried.keys())


def _published(skill: Skill, draft: Definition, now: datetime) -> LiveSkill:
    if skill.published and skill.published_at and skill.published.holds(draft):
        # Publishing what is published already moves nothing, so it wins no tie.
        number, version_id, at = skill.published.number, str(skill.published_id), skill.published_at
    else:
        latest = skill.versions.aggregate(latest=Max("number", default=0))["latest"]
        number, version_id, at = latest + 1, DRAFT, now
    return LiveSkill(str(skill.id), skill.slug, number, version_id, draft, at)

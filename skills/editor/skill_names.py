"""Events name skills by slug, and operators know them by name."""

from collections.abc import Callable
from datetime import datetime
from functools import cache

from django.db.models import F, QuerySet

from skills.models import Skill


def names_at(skills: QuerySet[Skill], moment: datetime) -> Callable[[str], str]:
    """Gives the name of the skill that had a slug then. An archived skill's slug is reused."""
    holders = skills.exclude(archived_at__lt=moment).order_by(F("archived_at").asc(nulls_last=True))

    @cache
    def name_of(slug: str) -> str:
        skill = holders.filter(slug=slug).only("slug", "draft").first()
        return skill.name if skill else slug

    return name_of

"""Records when each version was live, so that an old turn can be explained as things stood."""

from skills.models import LivePeriod, Specialist
from skills.models.skill import LIVE


def record_live_periods(specialist: Specialist) -> None:
    """After any write that raised the generation. The caller holds the specialist's lock."""
    generation = specialist.generation
    live = specialist.skills.filter(LIVE)
    still_open = specialist.live_periods.filter(until=None)
    still_open.exclude(version__in=live.values("published")).update(until=generation)
    begun = live.exclude(published__in=still_open.values("version"))
    LivePeriod.across_organizations.bulk_create(
        LivePeriod(
            organization_id=specialist.organization_id,
            specialist=specialist,
            skill_id=skill_id,
            version_id=version_id,
            slug=slug,
            since=generation,
        )
        for skill_id, version_id, slug in begun.values_list("id", "published", "slug")
    )

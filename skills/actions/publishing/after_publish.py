"""What follows every change to the skills that customers get."""

from skills.actions.locks import after_unlock
from skills.jobs import queue, worker
from skills.models import LivePeriod, Specialist
from skills.models.skill import LIVE
from skills.semantic.refitting import refit, specialists_to_fit


def after_publish(specialist: Specialist) -> None:
    """The caller has saved the change, and still holds the specialist's lock.

    The fit's job is stored with the change, so a crash cannot lose it. The caller runs it as soon
    as the lock is released, so new examples match by the time that the publish returns. If the fit
    fails, the publish stands and a worker tries again.
    """
    _record_live_periods(specialist)
    if specialists_to_fit().filter(pk=specialist.pk).exists():
        job = queue.reserve(refit, specialist)
        after_unlock(lambda: worker.run(job))


def _record_live_periods(specialist: Specialist) -> None:
    """Record when each version was live, so that an old turn can be explained as things stood."""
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

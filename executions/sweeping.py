"""Housekeeping that no message triggers. Safe to run on many machines at once."""

from collections import Counter

from django.utils import timezone

from executions.models import Execution
from executions.privacy.erasing import drop_old_marks
from executions.privacy.journal import empty_journal
from executions.privacy.pruning import prune_vectors
from executions.privacy.retention import apply_retention
from executions.runtime import runner
from executions.runtime.store import ThreadKey
from skills.catalog.live import catalog_of, pinned_version
from skills.models import Specialist
from skills.services.flow.run import Run
from skills.services.turn import why_lapsed


def end_lapsed_runs() -> int:
    """End the runs that have expired or whose skill is no longer live, and count them."""
    return sum(
        runner.end_if_lapsed(thread_key) is not None
        for specialist in Specialist.across_organizations.all()
        for thread_key in _threads_with_lapsed_runs(specialist)
    )


def delete_what_is_not_kept() -> Counter[str]:
    """How many turns, runs, threads and unused vectors were deleted."""
    deleted: Counter[str] = Counter()
    for specialist in Specialist.across_organizations.all():
        deleted += apply_retention(specialist)
        deleted += Counter(vectors=prune_vectors(specialist))
    drop_old_marks()
    empty_journal()
    return deleted


def _threads_with_lapsed_runs(specialist: Specialist) -> list[ThreadKey]:
    organization_id, now = specialist.organization_id, timezone.now()
    runs = (
        Execution.objects.of(organization_id)
        .filter(specialist=specialist, status=Execution.Status.IN_PROGRESS)
        .values_list("id", "skill_id", "version_id", "updated_at", "thread__name")
    )
    lapsed = []
    for run_id, skill_id, version_id, updated_at, thread in runs:
        catalog = catalog_of(specialist)
        skill = pinned_version(catalog, organization_id, skill_id, version_id)
        if why_lapsed(catalog, Run(str(run_id), skill, updated_at), now):
            lapsed.append(ThreadKey(organization_id, specialist.id, thread))
    return lapsed

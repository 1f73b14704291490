"""The recurring jobs that end runs, count outcomes and delete. `sweep` runs them in this order."""

from collections import Counter
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from executions.channels.web.throttling import drop_whole_allowances
from executions.inbox.departures import requeue_from_expired_keys
from executions.models import OPEN, Execution
from executions.outcomes.changes import specialists_with_changes
from executions.outcomes.counting import count_for
from executions.privacy.erasing import drop_old_marks
from executions.privacy.journal import empty_journal
from executions.privacy.pruning import prune_vectors, specialists_with_vectors
from executions.privacy.retention import apply_retention, specialists_with_retention
from executions.runtime import runner
from executions.runtime.host_calls import drop_old_claims
from executions.runtime.store import ThreadKey
from skills.actions.addresses import drop_old_confirmations
from skills.actions.invitations import drop_old_invitations
from skills.actions.recovery import drop_old_resets
from skills.admin.once import drop_old_submissions
from skills.catalog.live import catalog_of, pinned_version
from skills.jobs.kinds import job
from skills.jobs.queue import drop_old_failures, enqueue
from skills.models import Specialist
from skills.services.flow.run import Run
from skills.services.turn import why_lapsed

RUNS_ENDED = "Runs ended"
_COUNTING_SECONDS = 5


def _specialists_with_runs() -> QuerySet[Specialist]:
    runs = Execution.across_organizations.filter(OPEN)
    return Specialist.across_organizations.filter(Exists(runs.filter(specialist=OuterRef("pk"))))


@job(
    "expiry",
    "Ending runs that have timed out",
    every=timedelta(minutes=1),
    specialists=_specialists_with_runs,
)
def end_lapsed_runs(specialist: Specialist) -> Counter[str]:
    """End the runs that have expired or whose skill is no longer live."""
    ended = map(runner.end_if_lapsed, _threads_with_lapsed_runs(specialist))
    return Counter({RUNS_ENDED: sum(map(len, ended))})


@job(
    "outcomes",
    "Counting outcomes",
    every=timedelta(seconds=10),
    specialists=specialists_with_changes,
)
def count_outcomes(specialist: Specialist) -> None:
    """A long history is counted in pieces, so that other jobs get their turns."""
    if not count_for(specialist, _COUNTING_SECONDS):
        enqueue(count_outcomes, specialist)


@job(
    "retention",
    "Deleting old history",
    every=timedelta(hours=1),
    specialists=specialists_with_retention,
)
def delete_old_history(specialist: Specialist) -> Counter[str]:
    deleted = apply_retention(specialist)
    return Counter({f"{rows.capitalize()} deleted": count for rows, count in deleted.items()})


@job(
    "vectors",
    "Deleting unused vectors",
    every=timedelta(days=1),
    specialists=specialists_with_vectors,
)
def delete_unused_vectors(specialist: Specialist) -> Counter[str]:
    return Counter({"Vectors deleted": prune_vectors(specialist)})


@job("clean_up", "Cleaning up", every=timedelta(minutes=5))
def clean_up() -> None:
    drop_old_marks()
    drop_old_claims()
    drop_old_submissions()
    drop_old_invitations()
    drop_old_resets()
    drop_old_confirmations()
    drop_old_failures()
    requeue_from_expired_keys()
    drop_whole_allowances()
    SessionStore.clear_expired()
    empty_journal()  # last, as it holds copies of all that was deleted


def _threads_with_lapsed_runs(specialist: Specialist) -> set[ThreadKey]:
    organization_id, now = specialist.organization_id, timezone.now()
    runs = (
        Execution.objects.of(organization_id)
        .filter(OPEN, specialist=specialist)
        .values_list("id", "skill_id", "version_id", "updated_at", "thread__name")
    )
    lapsed = set()
    for run_id, skill_id, version_id, updated_at, thread in runs:
        catalog = catalog_of(specialist)
        skill = pinned_version(catalog, organization_id, skill_id, version_id)
        if why_lapsed(catalog, Run(str(run_id), skill, updated_at), now):
            lapsed.add(ThreadKey(organization_id, specialist.id, thread))
    return lapsed

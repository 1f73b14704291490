"""Deleting the history that is older than a specialist's `retention_days`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from executions.insights.dismissing import drop_unheard, missed_digests
from executions.models import Execution, Thread, Turn
from executions.privacy.batches import batches, delete
from skills.models import Specialist
from skills.services.errors import Invalid

_TURNS, _RUNS = Turn.across_organizations, Execution.across_organizations


def specialists_with_retention() -> Iterator[Specialist]:
    """Also those whose settings are damaged, so that their job fails where it is seen."""
    for specialist in Specialist.across_organizations.all():
        with suppress(Invalid):
            if specialist.settings.retention_days is None:
                continue
        yield specialist


def apply_retention(specialist: Specialist) -> Counter[str]:
    """How many turns, runs and threads it deleted."""
    days = specialist.settings.retention_days
    if days is None:
        return Counter()
    cutoff = timezone.now() - timedelta(days=days)
    return Counter(
        turns=_delete_turns(specialist, cutoff),
        runs=_delete_runs(specialist, cutoff),
        threads=_delete_threads(specialist, cutoff),
    )


def _delete_turns(specialist: Specialist, cutoff: datetime) -> int:
    count = 0
    for ids in batches(_TURNS.filter(specialist=specialist, created_at__lt=cutoff), "created_at"):
        turns = _TURNS.filter(pk__in=ids)
        missed = missed_digests(turns)
        count += delete(turns)
        drop_unheard(specialist, missed)
    return count


def _delete_runs(specialist: Specialist, cutoff: datetime) -> int:
    over = _RUNS.filter(
        ~Exists(_TURNS.filter(execution=OuterRef("pk"))),
        ~Exists(_TURNS.filter(left_execution=OuterRef("pk"))),
        completed_at__lt=cutoff,
    )
    found = batches(over.filter(specialist=specialist, started_at__lt=cutoff), "started_at")
    return sum(delete(over.filter(pk__in=ids)) for ids in found)


def _delete_threads(specialist: Specialist, cutoff: datetime) -> int:
    """A turn that gets in first moves `updated_at`; one that comes second starts a new thread."""
    empty = Thread.across_organizations.filter(
        ~Exists(_TURNS.filter(thread=OuterRef("pk"))),
        ~Exists(_RUNS.filter(thread=OuterRef("pk"))),
        updated_at__lt=cutoff,
        lease_until=None,
    )
    found = batches(empty.filter(specialist=specialist), "name")
    return sum(delete(empty.filter(pk__in=ids)) for ids in found)

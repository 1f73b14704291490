"""Deleting the history that is older than a specialist's `retention_days`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from executions.insights.dismissing import drop_unheard, missed_digests
from executions.models import Episode, Execution, Thread, Turn
from executions.privacy.channel_retention import delete_conversations, delete_messages
from skills.models import Specialist
from skills.models.batches import batches, delete
from skills.services.errors import Invalid

_THREADS = Thread.across_organizations
_TURNS, _RUNS = Turn.across_organizations, Execution.across_organizations


def specialists_with_retention() -> Iterator[Specialist]:
    """Also those whose settings are damaged, so that their job fails where it is seen."""
    for specialist in Specialist.across_organizations.all():
        with suppress(Invalid):
            if specialist.settings.retention_days is None:
                continue
        yield specialist


def apply_retention(specialist: Specialist) -> Counter[str]:
    """How many rows of each kind it deleted."""
    days = specialist.settings.retention_days
    if days is None:
        return Counter()
    cutoff = timezone.now() - timedelta(days=days)
    _delete_episodes(specialist, cutoff)
    return Counter(
        turns=_delete_turns(specialist, cutoff),
        runs=_delete_runs(specialist, cutoff),
        threads=_delete_threads(specialist, cutoff),
        messages=delete_messages(specialist, cutoff),
        conversations=delete_conversations(specialist, cutoff),
    )


def _delete_episodes(specialist: Specialist, cutoff: datetime) -> None:
    """Their days' tallies stay. One that is open or erased has yet to change its tally."""
    over = Episode.across_organizations.filter(
        is_open=False, thread__isnull=False, last_at__lt=cutoff
    )
    for ids in batches(over.filter(specialist=specialist, started_at__lt=cutoff), "started_at"):
        delete(over.filter(pk__in=ids))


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
        ~Exists(Turn.other_executions.through.objects.filter(execution=OuterRef("pk"))),
        completed_at__lt=cutoff,
    )
    found = batches(over.filter(specialist=specialist, started_at__lt=cutoff), "started_at")
    count = 0
    for ids in found:
        threads = _THREADS.filter(pk__in=_RUNS.filter(pk__in=ids).values("thread"))
        busy = [
            each.pk for each in threads.only("memory", "token") if not _forget(each, ids, cutoff)
        ]
        count += delete(over.filter(pk__in=ids).exclude(thread__in=busy))
    return count


def _forget(thread: Thread, run_ids: list[UUID], cutoff: datetime) -> bool:
    """A thread remembers an answer only while a run holds it. False if a turn is in the way."""
    if not (answers := thread.memory.get("answers")):
        return True
    staying = thread.executions.exclude(pk__in=run_ids).values_list("collected_data", flat=True)
    kept = {key: item for key, item in answers.items() if any(d.get(key) == item for d in staying)}
    if kept == answers:
        return True
    # The new token makes a turn that has read the old memory decide again.
    unchanged = _THREADS.filter(_unleased(cutoff), pk=thread.pk, token=thread.token)
    return bool(unchanged.update(memory=thread.memory | {"answers": kept}, token=thread.token + 1))


def _delete_threads(specialist: Specialist, cutoff: datetime) -> int:
    """A turn that gets in first moves `updated_at`; one that comes second starts a new thread."""
    empty = _THREADS.filter(
        ~Exists(_TURNS.filter(thread=OuterRef("pk"))),
        ~Exists(_RUNS.filter(thread=OuterRef("pk"))),
        ~Exists(Episode.across_organizations.filter(thread=OuterRef("pk"))),
        _unleased(cutoff),
        updated_at__lt=cutoff,
    )
    found = batches(empty.filter(specialist=specialist), "name")
    return sum(delete(empty.filter(pk__in=ids)) for ids in found)


def _unleased(cutoff: datetime) -> Q:
    """A worker that dies leaves its lease, and with no run on the thread no expiry clears it."""
    return Q(lease_until=None) | Q(lease_until__lt=cutoff.timestamp())

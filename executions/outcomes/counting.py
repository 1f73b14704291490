"""Brings a specialist's episodes and tallies up to date, a batch at a time.

A batch is read with no lock held. It is stored in one transaction with the cursor, and only if no
other worker has moved that, so a kill or a repeat counts nothing twice.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from datetime import UTC, date, datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from executions.models import CountingCursor, Episode, Recount, Tally, Thread
from executions.outcomes import changes
from executions.outcomes.figures import counts_of, zone_of
from executions.outcomes.reading import judge
from executions.runtime.store import LATE
from skills.models import Specialist

BATCH_ROWS = 500
# A turn that is later than `LATE` leaves a `Recount`. The rest is for commits and wrong clocks.
_OVERLAP = LATE + timedelta(minutes=2)
_BEGINNING = datetime.fromtimestamp(0, UTC)


class _Overtaken(Exception):
    """Another worker, an erasure or retention has changed what the batch read."""


def count_for(specialist: Specialist, seconds: float) -> bool:
    """Whether it caught up in that time."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(_Overtaken):
            if count_batch(specialist):
                return True
        if time.monotonic() >= deadline:
            return False


def count_batch(specialist: Specialist) -> bool:
    """Whether it was the last."""
    cursor, _ = CountingCursor.objects.of(specialist.organization_id).get_or_create(
        organization_id=specialist.organization_id,
        specialist=specialist,
        defaults={"counted_until": _BEGINNING, "checked_until": _BEGINNING},
    )
    now = timezone.now()
    until = changes.end_of_batch(cursor, BATCH_ROWS, now)
    marks = Recount.objects.filter(specialist=specialist)
    recounts = dict(marks.values_list("pk", "turn_id")[:BATCH_ROWS])
    stretches = changes.changed_stretches(cursor, until, list(recounts.values()))
    judged = list(judge(specialist, stretches, until, now))
    with transaction.atomic():
        if not CountingCursor.across_organizations.filter(pk=cursor.pk, token=cursor.token).update(
            token=F("token") + 1, counted_until=until, checked_until=min(until, now - _OVERLAP)
        ):
            raise _Overtaken
        _replace(specialist, [id_ for each in stretches.values() for id_ in each.replaces], judged)
        marks.filter(pk__in=recounts).delete()
        tidied = max(_close_quiet(specialist, now), _drop_erased(specialist))
    return until >= now and max(len(recounts), tidied) < BATCH_ROWS


def _replace(specialist: Specialist, old_ids: list[UUID], new: list[Episode]) -> None:
    # The threads are locked first, as an erasure locks them, so that none goes from here on.
    thread_ids = {episode.thread_id for episode in new if episode.thread_id}
    threads = Thread.across_organizations.filter(pk__in=thread_ids).order_by("pk")
    locked = threads.select_for_update(no_key=True).values_list("pk")
    stored = Episode.across_organizations.filter(pk__in=old_ids)
    if len(locked) < len(thread_ids) or len(old := list(stored.select_for_update())) < len(old_ids):
        raise _Overtaken
    zone = zone_of(specialist)
    for episode in new:
        episode.organization_id, episode.specialist_id = specialist.organization_id, specialist.id
        episode.day = episode.started_at.astimezone(zone).date()
    stored.delete()
    Episode.across_organizations.bulk_create(new)
    _retally(specialist, old, new)


def _close_quiet(specialist: Specialist, now: datetime) -> int:
    quiet = changes.gone_quiet(specialist.id, now).select_for_update(skip_locked=True)
    old = list(quiet[:BATCH_ROWS])
    closed = [copy(episode) for episode in old]
    for episode in closed:
        episode.is_open = False
    Episode.across_organizations.filter(pk__in=[each.pk for each in old]).update(is_open=False)
    _retally(specialist, old, closed)
    return len(old)


def _drop_erased(specialist: Specialist) -> int:
    old = list(changes.erased(specialist.id).select_for_update(skip_locked=True)[:BATCH_ROWS])
    Episode.across_organizations.filter(pk__in=[each.pk for each in old]).delete()
    _retally(specialist, old, [])
    return len(old)


def _retally(specialist: Specialist, old: Iterable[Episode], new: Iterable[Episode]) -> None:
    """The caller holds the cursor, which is the lock on the specialist's tallies."""
    days: dict[date, Counter[str]] = defaultdict(Counter)
    for episode in old:
        days[episode.day].subtract(counts_of(episode))
    for episode in new:
        days[episode.day].update(counts_of(episode))
    tallies = Tally.across_organizations.filter(specialist=specialist, day__in=days)
    for day, counts in tallies.values_list("day", "counts"):
        days[day].update(counts)
    owners = {"organization_id": specialist.organization_id, "specialist": specialist}
    Tally.across_organizations.bulk_create(
        [Tally(day=day, counts=dict(+counts), **owners) for day, counts in days.items()],
        update_conflicts=True,
        unique_fields=["specialist", "day"],
        update_fields=["counts"],
    )

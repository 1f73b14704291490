"""Finds what has happened since a specialist's cursor, with no help from an ordinary turn."""

from datetime import datetime
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from executions.models import (
    ChannelMessage,
    Conversation,
    CountingCursor,
    Episode,
    Recount,
    Thread,
    Turn,
)
from executions.models.lookups import any_of
from executions.outcomes.judging import QUIET
from executions.outcomes.reading import BETWEEN_PEOPLE, Stretch
from skills.models import Specialist

_TURNS, _EPISODES = Turn.across_organizations, Episode.across_organizations


def specialists_with_changes() -> QuerySet[Specialist]:
    this, since = OuterRef("pk"), OuterRef("counting_cursor__checked_until")
    turns = _TURNS.filter(specialist=this)
    return Specialist.across_organizations.filter(
        Q(any_of(turns), counting_cursor=None)
        | any_of(turns.filter(created_at__gt=since))
        | any_of(_conversations(OuterRef("organization"), this).filter(updated_at__gt=since))
        | any_of(Recount.objects.filter(specialist=this))
        | any_of(erased(this))
        | any_of(gone_quiet(this, timezone.now()))
    )


def erased(specialist: UUID | OuterRef) -> QuerySet[Episode]:
    return _EPISODES.filter(specialist=specialist, thread=None)


def gone_quiet(specialist: UUID | OuterRef, now: datetime) -> QuerySet[Episode]:
    return _EPISODES.filter(specialist=specialist, is_open=True, last_at__lte=now - QUIET)


def end_of_batch(cursor: CountingCursor, size: int, now: datetime) -> datetime:
    ahead = _TURNS.filter(specialist=cursor.specialist_id, created_at__gt=cursor.counted_until)
    times = ahead.order_by("created_at").values_list("created_at", flat=True)
    # It never goes back, even on a machine whose clock is behind.
    return max(cursor.counted_until, min([now, *times[size - 1 : size]]))


def changed_stretches(
    cursor: CountingCursor, until: datetime, recounted: list[UUID]
) -> dict[UUID, Stretch]:
    """By thread. `recounted` are the ids of turns to judge again wherever they are."""
    counted = _EPISODES.filter(thread=OuterRef("thread"), last_number__gte=OuterRef("number"))
    recent = _TURNS.filter(
        Q(created_at__gt=cursor.counted_until) | ~any_of(counted),
        specialist=cursor.specialist_id,
        created_at__gt=cursor.checked_until,
        created_at__lte=until,
    )
    columns = ("thread", "number", "created_at")
    marked = _TURNS.filter(pk__in=recounted, created_at__lte=until)
    stretches: dict[UUID, Stretch] = {}
    for thread, number, at in sorted(
        [
            *recent.values_list(*columns),
            *marked.values_list(*columns),
            *_with_people(cursor, until).values_list("thread", "first_number", "started_at"),
        ]
    ):
        stretches.setdefault(thread, Stretch(number, number, at)).last = number
    return stretches


def _with_people(cursor: CountingCursor, until: datetime) -> QuerySet[Episode]:
    """The last episodes of the threads in which people have since written to each other."""
    said = ChannelMessage.across_organizations.filter(BETWEEN_PEOPLE, conversation=OuterRef("pk"))
    episodes = _EPISODES.filter(thread=OuterRef("thread_id")).order_by("-last_number")
    threads = Thread.across_organizations.filter(
        specialist=cursor.specialist_id, name=OuterRef("thread")
    )
    changed = (
        _conversations(cursor.organization_id, cursor.specialist_id)
        .filter(updated_at__gt=cursor.checked_until, updated_at__lte=until)
        .alias(thread_id=Subquery(threads.values("pk")))
        .alias(said_at=Subquery(said.order_by("-number").values("created_at")[:1]))
        .filter(said_at__gt=Subquery(episodes.values("last_at")[:1]))
    )
    return _EPISODES.filter(pk__in=changed.values(episode=Subquery(episodes.values("pk")[:1])))


def _conversations(
    organization: UUID | OuterRef, specialist: UUID | OuterRef
) -> QuerySet[Conversation]:
    """Naming every state lets the inbox's index find them by `updated_at`."""
    return Conversation.across_organizations.filter(
        organization=organization, state__in=Conversation.State.values, specialist=specialist
    )

"""Reads the part of some threads that has changed, and judges it afresh."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet

from executions.channels.kinds import ADAPTERS
from executions.models import ChannelMessage, Conversation, Episode, Thread, Turn
from executions.models.lookups import any_of
from executions.outcomes.judging import episodes_of
from executions.outcomes.moments import TURN_COLUMNS, BotTurn, PersonMessage, read_turn
from skills.models import Specialist

Sender = ChannelMessage.Sender

BETWEEN_PEOPLE = Q(sender=Sender.AGENT, private=False) | Q(
    sender=Sender.CUSTOMER, status=ChannelMessage.Status.TAKEN, turn_id=None
)
_THREADS_AT_ONCE = 200


@dataclass
class Stretch:
    """The turns of a thread that are to be judged again, by their numbers."""

    first: int
    last: int
    started_at: datetime  # of the first
    replaces: list[UUID] = field(default_factory=list)  # the episodes that it has now


@dataclass
class _OnChannel:
    has_inbox: bool = False
    messages: list[PersonMessage] = field(default_factory=list)
    ratings: dict[UUID, bool] = field(default_factory=dict)  # by turn


def judge(
    specialist: Specialist, stretches: dict[UUID, Stretch], until: datetime, now: datetime
) -> Iterator[Episode]:
    """Each stretch, by its thread's id, is first widened to the episodes that it touches."""
    ids = list(stretches)
    for start in range(0, len(ids), _THREADS_AT_ONCE):
        some = {id_: stretches[id_] for id_ in ids[start : start + _THREADS_AT_ONCE]}
        _widen(some)
        channels = _on_channels(specialist, some, until)
        turns: dict[UUID, list[BotTurn]] = defaultdict(list)
        for row in _turns(some).values(*TURN_COLUMNS).iterator(200):
            rating = channels[row["thread"]].ratings.get(row["id"])
            turns[row["thread"]].append(read_turn(row, rating))
        for id_, taken in turns.items():
            taken.sort(key=attrgetter("number"))
            moments: Iterable[BotTurn | PersonMessage] = heapq.merge(
                taken, channels[id_].messages, key=attrgetter("at")
            )
            for episode in episodes_of(moments, now, has_inbox=channels[id_].has_inbox):
                episode.thread_id = id_
                yield episode


def _widen(stretches: dict[UUID, Stretch]) -> None:
    """From the episode that its first turn is in, or follows, to the last that is stored."""
    episodes = Episode.across_organizations.filter(thread__in=stretches).order_by("-last_number")
    opening = Turn.across_organizations.filter(
        thread=OuterRef("thread"), number=OuterRef("first_number")
    )
    has_its_start = set()
    for id_, thread, first, last, started_at, is_whole in episodes.annotate(
        is_whole=any_of(opening)
    ).values_list("id", "thread", "first_number", "last_number", "started_at", "is_whole"):
        if thread in has_its_start:
            continue
        stretch = stretches[thread]
        if not is_whole:  # retention has begun on it, so it stays as it was judged
            stretch.first = max(stretch.first, last + 1)
            has_its_start.add(thread)
            continue
        stretch.replaces.append(id_)
        stretch.last = max(stretch.last, last)
        if first <= stretch.first:
            stretch.first, stretch.started_at = first, started_at
            has_its_start.add(thread)


def _turns(stretches: dict[UUID, Stretch]) -> QuerySet[Turn]:
    """Threads with the same numbers share a condition, which keeps the query short."""
    threads = defaultdict(list)
    for id_, stretch in stretches.items():
        threads[stretch.first, stretch.last].append(id_)
    each = (Q(thread__in=ids, number__range=numbers) for numbers, ids in threads.items())
    return Turn.across_organizations.filter(Q(*each, _connector=Q.OR))


def _on_channels(
    specialist: Specialist, stretches: dict[UUID, Stretch], until: datetime
) -> dict[UUID, _OnChannel]:
    found: dict[UUID, _OnChannel] = defaultdict(_OnChannel)
    named = dict(Thread.across_organizations.filter(pk__in=stretches).values_list("name", "id"))
    conversations = Conversation.across_organizations.filter(
        specialist=specialist, thread__in=named
    )
    threads = {}
    for id_, name, kind in conversations.values_list("id", "thread", "channel__kind"):
        threads[id_] = named[name]
        found[named[name]].has_inbox = not ADAPTERS[kind].capabilities.has_own_inbox
    messages = ChannelMessage.across_organizations.filter(
        Q(BETWEEN_PEOPLE, created_at__lte=until) | Q(helpful__isnull=False),
        conversation__in=threads,
    )
    for id_, at, sender, turn_id, helpful in messages.order_by("number").values_list(
        "conversation", "created_at", "sender", "turn_id", "helpful"
    ):
        thread = threads[id_]
        if turn_id and helpful is not None:
            found[thread].ratings[turn_id] = helpful
        elif at >= stretches[thread].started_at:
            found[thread].messages.append(PersonMessage(at, sender == Sender.AGENT))
    return found

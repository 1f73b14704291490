"""Finds messages whose job was given up, as in a long outage, and gives them another."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from executions.channels.messages import lock
from executions.channels.sending import queue_sending, send_replies
from executions.channels.taking import queue_turn, take_messages
from executions.models import ChannelMessage, Conversation
from skills.jobs import queue
from skills.jobs.kinds import Kind, job
from skills.models.plain_sql import PlainSql
from skills.services.errors import NotFound

Status = ChannelMessage.Status

_OVERDUE = timedelta(minutes=1)


@job("resume_channels", "Resuming channels' messages", every=timedelta(minutes=1))
def resume_channels() -> None:
    unsent = _overdue(Status.PENDING)
    owing = Conversation.across_organizations.filter(owes_hand_over=True)
    unsent.update(id_.hex for id_ in owing.values_list("id", flat=True))
    _resume(_overdue(Status.RECEIVED), take_messages, queue_turn)
    _resume(Counter(unsent.keys()), send_replies, queue_sending)


def _overdue(status: Status) -> Counter[str]:
    """By conversation."""
    since = timezone.now() - _OVERDUE
    messages = ChannelMessage.across_organizations.filter(status=status, created_at__lt=since)
    counts = messages.values_list("conversation").annotate(count=Count("pk"))
    return Counter({id_.hex: count for id_, count in counts})


def _resume(needed: Counter[str], kind: Kind, add_job: Callable[[Conversation], None]) -> None:
    jobs = queue.pending(kind).values_list("arguments", flat=True)
    for id_, count in (needed - Counter(each["conversation_id"] for each in jobs)).items():
        with suppress(NotFound), PlainSql().transaction():
            conversation = lock(Conversation(id=id_))
            for _ in range(count):
                add_job(conversation)

"""Adding to a conversation's messages, which are numbered under its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from executions.models import ChannelMessage, Conversation
from skills.models.plain_sql import PlainSql
from skills.models.tenancy import find


@contextmanager
def locked(conversation: Conversation) -> Iterator[Conversation]:
    """The conversation as it is now, in a transaction. Changes to it are saved at the end."""
    with PlainSql().transaction():
        rows = Conversation.objects.of(conversation.organization_id).select_for_update()
        current = find(rows, pk=conversation.pk)
        yield current
        current.updated_at = timezone.now()
        current.save()


def append(conversation: Conversation, **fields: Any) -> ChannelMessage:
    """The conversation is `locked`."""
    conversation.last_number += 1
    return conversation.messages.create(
        organization_id=conversation.organization_id,
        number=conversation.last_number,
        created_at=timezone.now(),
        **fields,
    )


def say(conversation: Conversation, **fields: Any) -> ChannelMessage:
    """Add a message of the bot's or an agent's, and have it sent. The conversation is `locked`."""
    return append(conversation, status=ChannelMessage.Status.SENT, **fields)

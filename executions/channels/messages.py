"""Adding to a conversation's messages, which are numbered under its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from executions.channels import health
from executions.channels.kinds import ADAPTERS
from executions.channels.sending import queue_sending
from executions.models import ChannelMessage, Conversation
from skills.models.plain_sql import PlainSql
from skills.services.errors import NotFound

Status = ChannelMessage.Status


@contextmanager
def locked(conversation: Conversation) -> Iterator[Conversation]:
    """The conversation as it is now, in a transaction. Changes to it are saved at the end."""
    with transaction.atomic() if connection.in_atomic_block else PlainSql().transaction():
        current = lock(conversation)
        yield current
        save(current)


def lock(conversation: Conversation) -> Conversation:
    """For a caller that has a transaction open, and that will `save`."""
    current = PlainSql().first(Conversation, "id = :id {for_update}", {"id": conversation.id})
    if current is None:
        raise NotFound("There is no such conversation.")
    current._state.fields_cache.update(conversation._state.fields_cache)  # such as its channel
    return current


def save(conversation: Conversation) -> None:
    conversation.updated_at = timezone.now()
    PlainSql().update(conversation)


def append(conversation: Conversation, **fields: Any) -> ChannelMessage:
    """The conversation is `locked`."""
    conversation.last_number += 1
    message = ChannelMessage(
        organization_id=conversation.organization_id,
        conversation_id=conversation.id,
        number=conversation.last_number,
        created_at=timezone.now(),
        **fields,
    )
    PlainSql().insert(message)
    return message


def say(conversation: Conversation, **fields: Any) -> ChannelMessage:
    """Add a message of the bot's or an agent's, and have it sent. The conversation is `locked`."""
    return say_all(conversation, [fields])[0]


def say_all(conversation: Conversation, messages: list[dict[str, Any]]) -> list[ChannelMessage]:
    is_polled = ADAPTERS[conversation.channel.kind].capabilities.is_polled
    stored = []
    for fields in messages:
        status = Status.SENT if is_polled or fields.get("private") else Status.PENDING
        stored.append(append(conversation, status=status, **fields))
    if is_polled:
        health.note_now_and_then(conversation.channel, "last_delivered_at")
    else:
        queue_sending(conversation)
    return stored

"""Stores what a channel has been told, so that it can be acknowledged at once."""

from collections.abc import Iterable

from django.utils import timezone

from executions.channels.events import Event, Incoming
from executions.channels.messages import append, locked
from executions.channels.taking import take_messages
from executions.models import Channel, ChannelMessage, Conversation
from skills.encryption import seal
from skills.jobs import queue


def receive(channel: Channel, events: Iterable[Event]) -> None:
    """A message that has been received before changes nothing."""
    for event in events:
        if isinstance(event, Incoming):
            _store(channel, event)


def thread_name(channel: Channel, customer: str) -> str:
    return f"{channel.kind}:{channel.id.hex[:8]}:{customer}"


def _store(channel: Channel, incoming: Incoming) -> None:
    now = timezone.now()
    conversation, _ = Conversation.objects.of(channel.organization_id).get_or_create(
        channel=channel,
        customer=incoming.customer,
        defaults={
            "organization_id": channel.organization_id,
            "specialist_id": channel.specialist_id,
            "thread": thread_name(channel, incoming.customer),
            "created_at": now,
            "updated_at": now,
        },
    )
    with locked(conversation) as conversation:
        if conversation.messages.filter(external_id=incoming.message_id).exists():
            return
        conversation.sealed_address = seal(incoming.address)
        conversation.customer_wrote_at = incoming.sent_at or now
        append(
            conversation,
            sender=ChannelMessage.Sender.CUSTOMER,
            status=ChannelMessage.Status.RECEIVED,
            external_id=incoming.message_id,
            sealed=seal(incoming.message.model_dump(mode="json", exclude_defaults=True)),
            media=incoming.media,
        )
        name = str(conversation.id)
        queue.enqueue(take_messages, channel.specialist, key=name, conversation_id=name)

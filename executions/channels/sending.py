"""Sends a conversation's replies in order, and then passes it to the channel's own inbox."""

import logging
from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.db import Error
from django.utils import timezone

from executions.channels import health
from executions.channels.adapter import Adapter, DeliveryError
from executions.channels.fitting import fit
from executions.channels.kinds import ADAPTERS, adapter_of
from executions.models import Channel, ChannelMessage, Conversation
from skills import metrics
from skills.catalog.live import catalog_of
from skills.jobs import queue
from skills.jobs.kinds import job
from skills.models import Specialist
from skills.models.plain_sql import PlainSql, release_connection, writing

logger = logging.getLogger(__name__)

Status = ChannelMessage.Status

_PATIENCE = timedelta(days=1)
_LONGEST_PAUSE = timedelta(seconds=64)
_LONGEST_RETRY_AFTER = timedelta(hours=1)
_RETRIES_OF_A_CRASH = 2
_TURNED_OFF = "The channel is turned off."

_PENDING = "conversation_id = :id AND status = 'pending' AND NOT private ORDER BY number LIMIT 100"
_UNCHANGED = "id = :id AND status = 'pending' AND attempts = :attempts {for_update}"
_SAME_TURN = """
    UPDATE executions_channelmessage SET status = :status, error = :error
    WHERE conversation_id = :conversation AND number < :number AND number > :number - 100
          AND turn_id = :turn AND sender = 'bot' AND NOT private
"""


@job(
    "send_replies",
    "Sending a channel's replies",
    is_urgent=True,
    at_once=32,
    first_retry=timedelta(seconds=1),
)
def send_replies(specialist: Specialist, conversation_id: str) -> None:
    while conversation := find_conversation(specialist, conversation_id):
        pending = PlainSql().select(ChannelMessage, _PENDING, {"id": conversation.id})
        if not pending:
            if conversation.owes_hand_over:
                _hand_over(conversation)
            return
        together = _sent_together(conversation.channel, pending)
        _deliver(conversation, together)
        if len(together) == len(pending) and not conversation.owes_hand_over:
            return  # any later message has a job of its own


def queue_sending(conversation: Conversation) -> None:
    """The conversation is locked."""
    name = conversation.id.hex
    queue.enqueue(
        send_replies, conversation.specialist_id, key=f"send {name}", conversation_id=name
    )


def find_conversation(specialist: Specialist, id_: str) -> Conversation | None:
    """With its channel. None once it has been erased."""
    database = PlainSql()
    conversation = database.first(Conversation, "id = :id", {"id": id_})
    if conversation and (
        channel := database.first(Channel, "id = :id", {"id": conversation.channel_id})
    ):
        conversation.channel, conversation.specialist = channel, specialist
        return conversation
    return None


def record(channel: Channel, message: ChannelMessage) -> None:
    """How far a message has come, which also holds for those that were joined to it."""
    database = PlainSql()
    progress = ("status", "error", "attempts", "retry_at", "parts_sent", "was_returned")
    database.update(message, *progress)
    if message.turn_id and ADAPTERS[channel.kind].capabilities.joins_messages:
        place = {"conversation": message.conversation_id, "number": message.number}
        outcome = {"status": str(message.status), "error": message.error}
        database.run(_SAME_TURN, place | outcome | {"turn": message.turn_id})


def pause_after(attempts: int) -> timedelta:
    return min(timedelta(seconds=4 ** min(attempts - 1, 5)), _LONGEST_PAUSE)


def _sent_together(channel: Channel, pending: list[ChannelMessage]) -> list[ChannelMessage]:
    first = pending[0]
    if first.turn_id and ADAPTERS[channel.kind].capabilities.joins_messages:
        return list(takewhile(lambda each: each.turn_id == first.turn_id, pending))
    return [first]


def _deliver(conversation: Conversation, together: list[ChannelMessage]) -> None:
    """The last of the messages stands for all. Raises `Later` if it is to be tried again."""
    message, channel, now = together[-1], conversation.channel, timezone.now()
    if message.retry_at and message.retry_at > now:
        raise queue.Later((message.retry_at - now).total_seconds())
    try:
        _send_parts(conversation, together)
    except Error:
        raise
    except Exception as error:
        failure = _as_delivery_error(error, is_last=message.attempts >= _RETRIES_OF_A_CRASH)
        changes: dict[str, Any] = {"error": health.shown(str(failure)), "was_returned": False}
        changes["attempts"] = message.attempts + 1
        health.note_error(channel, str(failure))
        if failure.permanent or now - message.created_at > _PATIENCE:
            _advance(channel, message, status=Status.FAILED, **changes)
            metrics.count_channel_message("failed")
            return
        pause = _at_least_as_asked(pause_after(message.attempts + 1), failure)
        _advance(channel, message, retry_at=timezone.now() + pause, **changes)
        metrics.count_channel_message("retried")
        # In steps, since a receipt may meanwhile show that it did arrive.
        raise queue.Later(min(pause, _LONGEST_PAUSE).total_seconds()) from None
    _advance(channel, message, status=Status.SENT, error="")
    health.note_now_and_then(channel, "last_delivered_at")
    metrics.count_channel_message("sent")


def _send_parts(conversation: Conversation, together: list[ChannelMessage]) -> None:
    message, adapter = together[-1], _adapter(conversation.channel)
    capabilities = adapter.capabilities_for(conversation)
    window, wrote_at = capabilities.reply_window, conversation.customer_wrote_at
    if window and wrote_at and timezone.now() - wrote_at > window:
        hours = window / timedelta(hours=1)
        reason = f"This channel allows a reply only within {hours:g} hours of a customer's message."
        raise DeliveryError(reason, permanent=True)
    parts = fit(together, capabilities, catalog_of(conversation.specialist).settings)
    for count, part in enumerate(parts[message.parts_sent :], message.parts_sent + 1):
        release_connection()
        adapter.send(conversation, part)
        if count < len(parts) and not _advance(conversation.channel, message, parts_sent=count):
            return


def _advance(channel: Channel, message: ChannelMessage, **changes: Any) -> bool:
    """Unless a receipt has come first, or the message has been erased."""
    with writing() as database:
        unchanged = {"id": message.id, "attempts": message.attempts}
        if not database.first(ChannelMessage, _UNCHANGED, unchanged):
            return False
        for name, value in changes.items():
            setattr(message, name, value)
        record(channel, message)
    return True


def _hand_over(conversation: Conversation) -> None:
    try:
        adapter = _adapter(conversation.channel)
        release_connection()
        adapter.hand_over(conversation)
    except Error:
        raise
    except Exception as error:
        waited = timezone.now() - (conversation.waiting_since or conversation.updated_at)
        failure = _as_delivery_error(error, is_last=waited > _LONGEST_PAUSE)
        health.note_error(conversation.channel, str(failure))
        if not failure.permanent and waited < _PATIENCE:
            pause = min(max(waited, pause_after(1)), _LONGEST_PAUSE)
            raise queue.Later(_at_least_as_asked(pause, failure).total_seconds()) from None
    conversation.owes_hand_over = False
    with writing() as database:
        database.update(conversation, "owes_hand_over")


def _adapter(channel: Channel) -> Adapter[Any]:
    if not channel.enabled:
        raise DeliveryError(_TURNED_OFF, permanent=True)
    return adapter_of(channel)


def _as_delivery_error(error: Exception, *, is_last: bool) -> DeliveryError:
    if isinstance(error, DeliveryError):
        return error
    logger.exception("A channel's adapter failed")
    # It may well fail every time, and so must not hold up later replies for long.
    return DeliveryError(f"Sending failed with {type(error).__name__}.", permanent=is_last)


def _at_least_as_asked(pause: timedelta, failure: DeliveryError) -> timedelta:
    asked = min(failure.retry_after or 0, _LONGEST_RETRY_AFTER.total_seconds())
    return max(pause, timedelta(seconds=asked))

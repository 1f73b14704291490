"""What a channel says became of our messages. It may say so twice, early or out of order."""

from django.utils import timezone

from executions.channels import health, sending
from executions.channels.events import Receipt
from executions.models import Channel, ChannelMessage, Conversation
from skills import metrics
from skills.models.plain_sql import PlainSql

Status = ChannelMessage.Status

_MOST_SENDS = 4  # of a message that the channel accepts, and then fails to deliver
_RANKS = [Status.PENDING, Status.SENT, Status.FAILED, Status.DELIVERED]
_OURS = "id = :id AND sender <> 'customer' AND NOT private"
_OF_MESSAGE = """
    channel_id = :channel
    AND id = (SELECT conversation_id FROM executions_channelmessage WHERE id = :id) {for_update}
"""


def apply(channel: Channel, receipt: Receipt) -> None:
    with PlainSql().transaction() as database:
        named = {"id": receipt.message}
        conversation = database.first(Conversation, _OF_MESSAGE, named | {"channel": channel.id})
        message = database.first(ChannelMessage, _OURS, named)
        if not (conversation and message and _is_news(receipt, message)):
            return
        message.status, message.error = receipt.status, ""
        if receipt.status == Status.FAILED:
            _fail(conversation, message, receipt)
            health.note_error(channel, message.error)
        sending.record(channel, message)


def _is_news(receipt: Receipt, message: ChannelMessage) -> bool:
    if message.status == Status.PENDING and message.was_returned and message.retry_at:
        # Until it has gone again, all but a delivery is about the send that failed.
        return receipt.status == Status.DELIVERED or message.retry_at <= timezone.now()
    return _RANKS.index(receipt.status) > _RANKS.index(Status(message.status))


def _fail(conversation: Conversation, message: ChannelMessage, receipt: Receipt) -> None:
    message.error = health.shown(receipt.error) or "The channel could not deliver the message."
    message.attempts += 1
    if receipt.permanent or message.attempts >= _MOST_SENDS:
        metrics.count_channel_message("failed")
        return
    message.status, message.was_returned = Status.PENDING, True
    message.retry_at = timezone.now() + sending.pause_after(message.attempts)
    sending.queue_sending(conversation)

"""What a channel's page says of its last message, delivery and error.

The channel's row is written after any conversation's, so that no two writers wait for each other.
"""

from datetime import timedelta
from typing import Literal

from django.utils import timezone

from executions.models import Channel
from skills.models.plain_sql import writing
from skills.services import limits
from skills.services.validation.cleaning import clean_text

Moment = Literal["last_received_at", "last_delivered_at"]
_PRECISION = timedelta(seconds=5)


def note_now_and_then(channel: Channel, moment: Moment) -> None:
    """Not for every message, or all of a channel's conversations would queue for its row."""
    now, last = timezone.now(), getattr(channel, moment)
    has_failed_since = last and channel.last_error_at and channel.last_error_at >= last
    if not last or has_failed_since or now - last > _PRECISION:
        setattr(channel, moment, now)
        with writing() as database:
            database.update(channel, moment)


def note_error(channel: Channel, reason: str) -> None:
    channel.last_error, channel.last_error_at = shown(reason), timezone.now()
    with writing() as database:
        database.update(channel, "last_error", "last_error_at")


def shown(reason: str) -> str:
    return clean_text(reason)[: limits.NOTE_CHARS]

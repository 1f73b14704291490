"""What reading any service's webhook needs."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from executions.channels.health import note_error
from executions.models import Channel
from skills.services.errors import Invalid

_BETWEEN_NOTICES = timedelta(minutes=5)


def is_same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def is_signed(content: bytes, signature: str, secret: str) -> bool:
    digest = hmac.digest(secret.encode(), content, "sha256")
    return is_same_secret(signature, f"sha256={digest.hex()}")


@contextmanager
def skipping_unreadable(channel: Channel) -> Iterator[None]:
    """A refusal would only bring the same update again, for days, and hold up its neighbours."""
    try:
        yield
    except (ValueError, RecursionError, Invalid):
        tell_operator(channel, "Part of a webhook could not be read, and was skipped.")


def tell_operator(channel: Channel, error: str) -> None:
    """Strangers can cause this, so it seldom writes, and leaves a recent error in place."""
    if not channel.last_error_at or timezone.now() - channel.last_error_at > _BETWEEN_NOTICES:
        note_error(channel, error)

"""Limits on guessing, counted for all workers in django-axes' table, which axes also prunes.

Its backend limits the passwords typed at the login. `guess` limits everything else.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from axes.helpers import get_client_ip_address
from axes.models import AccessAttempt
from axes.signals import user_locked_out
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from skills.encryption import checksums
from skills.models.usernames import user_named
from skills.services.errors import Throttled

MOST_FROM_AN_ADDRESS = 20  # which a whole office may share
_ANYWHERE = "::"


def lockout_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """A user's name, or else a checksum that is too short to tell what was typed.

    The username box may have had a password typed into it. Unknown names are locked out as known
    ones are, so that a lock-out tells nobody who exists.
    """
    typed = str((credentials or {}).get("username", ""))
    if user := user_named(typed):
        return user.username
    return "?" + checksums(f"{len(typed)} {typed.casefold()}")[0]  # as names are compared


@transaction.atomic
def count_attempt(request: HttpRequest | None, kind: str, user: User | None = None) -> int:
    """Count one for the user from anywhere, or else for the address. Gives how many are left."""
    row, _ = AccessAttempt.objects.select_for_update().get_or_create(
        **_counter(request, kind, user), defaults={"failures_since_start": 0}
    )
    seconds = (row.attempt_time + settings.AXES_COOLOFF_TIME - timezone.now()).total_seconds()
    used: int = row.failures_since_start if seconds > 0 else 0
    most: int = settings.AXES_FAILURE_LIMIT if user else MOST_FROM_AN_ADDRESS
    if used >= most:
        raise Throttled(
            f"There have been too many attempts. Try again in {math.ceil(seconds / 60)} min.",
            retry_after=math.ceil(seconds),
        )
    row.failures_since_start, row.attempt_time = used + 1, timezone.now()
    row.save()
    return most - used - 1


@contextmanager
def guess(request: HttpRequest | None, kind: str, user: User | None = None) -> Iterator[None]:
    """Around the check of a secret, which raises if it is wrong. Not inside a transaction.

    A guess is counted first and given back if it was right, so that guesses sent together cannot
    all pass the limit. A right one forgives no earlier ones, or a guesser could send some between.
    """
    left = count_attempt(request, kind, user)
    try:
        yield
    except Exception:
        if user and not left:
            user_locked_out.send(__name__, username=user.username, kind=kind)
        raise
    counted = AccessAttempt.objects.filter(**_counter(request, kind, user))
    counted.filter(failures_since_start__gt=0).update(
        failures_since_start=F("failures_since_start") - 1
    )


@contextmanager
def guess_in_form(kind: str, user: User) -> Iterator[None]:
    """Past the limit, the refusal is an error of the field that is being cleaned."""
    try:
        with guess(None, kind, user):
            yield
    except Throttled as refusal:
        raise ValidationError(str(refusal), code=refusal.code) from None


def lift_lockouts(user: User) -> None:
    """The pause on links too, or the link that rescues them might not open."""
    AccessAttempt.objects.filter(username__in=[user.username, "link of anyone"]).delete()
    AccessAttempt.objects.filter(username__endswith=f" of {user.pk}").delete()


def _counter(request: HttpRequest | None, kind: str, user: User | None) -> dict[str, str]:
    """Its row's key. No username has a space, so no login shares it."""
    address = get_client_ip_address(request) if request and not user else None
    name = f"{kind} of {user.pk if user else 'anyone'}"
    return {"username": name, "ip_address": address or _ANYWHERE, "user_agent": ""}

"""Limits on guessing, which django-axes counts in the database for all workers.

Its backend limits the passwords typed at the login. `guess` limits everything else.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from axes.handlers.proxy import AxesProxyHandler as Axes
from axes.helpers import get_client_ip_address, get_cool_off
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest

from skills.encryption import checksums
from skills.services.errors import Throttled

_ANYWHERE = "::"


def lockout_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """A user's name, or else a checksum that is too short to tell what was typed.

    The username box may have had a password typed into it. Unknown names are locked out as known
    ones are, so that a lock-out tells nobody who exists.
    """
    credentials = credentials or {}
    if "counter" in credentials:
        return str(credentials["counter"])
    typed = str(credentials.get("username", ""))
    return typed if User.objects.filter(username=typed).exists() else f"?{checksums(typed)[0]}"


def count_attempt(request: HttpRequest, kind: str, user: User | None = None) -> None:
    """Count one for the user from anywhere, or else for the address. Past the limit, refuse."""
    credentials = {"counter": _counter(kind, user)}
    blank: Any = HttpRequest()  # axes would store the real one's path and form
    blank.META["REMOTE_ADDR"] = _address(request, user)
    if not Axes.is_locked(blank, credentials):
        Axes.user_login_failed(__name__, credentials, blank)
        if blank.axes_failures_since_start <= settings.AXES_FAILURE_LIMIT:
            return
    seconds = int(get_cool_off().total_seconds())
    raise Throttled(
        f"There have been too many attempts. Try again in {seconds // 60} minutes.",
        retry_after=seconds,
    )


@contextmanager
def guess(request: HttpRequest, kind: str, user: User | None = None) -> Iterator[None]:
    """Around the check of a secret, which raises if it is wrong. Not inside a transaction.

    A guess is counted first and given back if it was right, so that guesses sent together cannot
    all pass the limit. A right one forgives no earlier ones, or a guesser could send some between.
    """
    count_attempt(request, kind, user)
    yield
    counted = AccessAttempt.objects.filter(
        username=_counter(kind, user), ip_address=_address(request, user)
    )
    with transaction.atomic():
        counted.filter(failures_since_start__lte=1).delete()
        counted.update(failures_since_start=F("failures_since_start") - 1)


def lift_lockouts(user: User) -> None:
    AccessAttempt.objects.filter(username=user.username).delete()
    AccessAttempt.objects.filter(username__endswith=_counter("", user)).delete()


def _counter(kind: str, user: User | None) -> str:
    """No username has a space, so no login shares it."""
    return f"{kind} of {user.pk if user else 'anyone'}"


def _address(request: HttpRequest, user: User | None) -> str:
    return _ANYWHERE if user else get_client_ip_address(request) or _ANYWHERE

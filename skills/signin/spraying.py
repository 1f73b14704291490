"""Limits on trying many names from one address, or one name from many.

They spare a browser that the user has used before, so that a stranger who shares an office's or a
proxy's address cannot lock everyone out.
"""

from datetime import timedelta

from axes.helpers import get_client_ip_address
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from skills.signin.guessing import lockout_name

MOST_WRONG_PASSWORDS = 100
_COOKIE = "known_browser"
_KNOWN_FOR = timedelta(days=365)


def is_paused(request: HttpRequest, username: str) -> bool:
    """Read from axes' rows, so a colleague's typing mistakes stop counting once they log in."""
    if request.get_signed_cookie(_COOKIE, default=None, salt=username, max_age=_KNOWN_FOR):
        return False
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    # A name with a space counts another kind of guess.
    passwords = AccessAttempt.objects.filter(attempt_time__gt=since).exclude(username__contains=" ")
    from_here = Q(ip_address=get_client_ip_address(request))
    for_name = Q(username=lockout_name(request, {"username": username}))
    wrong = passwords.aggregate(
        from_here=Sum("failures_since_start", filter=from_here, default=0),
        for_name=Sum("failures_since_start", filter=for_name, default=0),
    )
    return bool(max(wrong.values()) >= MOST_WRONG_PASSWORDS)


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    """It has shown the user's password or reset link. The cookie's signature names the user."""
    response.set_signed_cookie(
        _COOKIE,
        "yes",
        salt=user.username,
        max_age=_KNOWN_FOR,
        path="/admin/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response

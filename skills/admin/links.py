"""Opening a link. It changes nothing, since mail scanners open links too.

The token leaves the address at once, so that no page has it to send as a Referer. The browser
holds the link in a cookie of its own, which outlasts logging out and in.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from skills.actions.accounts import DeadLink
from skills.actions.addresses import open_confirmation
from skills.actions.joining import open_invitation
from skills.actions.recovery import open_reset
from skills.models import Invitation
from skills.models.links import Link
from skills.services.errors import Throttled
from skills.signin.guessing import guess

_HELD_FOR = timedelta(hours=1)
KINDS: dict[str, tuple[Callable[[str], Link | None], str]] = {
    "invitation": (open_invitation, "join"),
    "reset": (open_reset, "reset_password"),
    "address": (open_confirmation, "confirm_address"),
}


def open_link(request: HttpRequest, kind: str) -> HttpResponse:
    find, page = KINDS[kind]
    digest = Link.digest_of(request.GET.get("token", "").strip())
    response = redirect(page)
    response["Referrer-Policy"] = "no-referrer"
    response.delete_cookie(_cookie(kind), "/admin/", samesite="Lax")
    try:
        with suppress(DeadLink), guess(request, "link"):
            if find(digest) is None:
                raise DeadLink
            _hold(response, kind, digest)
    except Throttled:
        response["Location"] = reverse("too_many_links")
    return response


def too_many_links(request: HttpRequest) -> HttpResponse:
    return render(request, "skills/account/too_many_links.html", status=Throttled.status)


def held_digest(request: HttpRequest, kind: str) -> str:
    return request.get_signed_cookie(_cookie(kind), default="", max_age=_HELD_FOR) or ""


def held_invitation(request: HttpRequest) -> Invitation | None:
    return open_invitation(held_digest(request, "invitation"))


def _hold(response: HttpResponse, kind: str, digest: str) -> None:
    response.set_signed_cookie(
        _cookie(kind),
        digest,
        max_age=_HELD_FOR,
        path="/admin/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _cookie(kind: str) -> str:
    return f"{kind}_link"

"""Whose a request is, as far as can be told before its body is read."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID
from wsgiref.types import WSGIEnvironment

from cachetools import LRUCache
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import HttpRequest, parse_cookie

from executions.models import Channel
from skillengine.gate import connections
from skills.api.bearer import bearer_of, bearer_token
from skills.fairness import lines
from skills.fairness.seats import Tenant
from skills.models import Membership, Organization
from skills.services.errors import Refusal, Unavailable
from skills.signin.sessions import user_of

_OWNER = re.compile(
    r"/(?:api/v1|admin)/orgs/(?P<slug>[-\w]{1,100})/"
    r"|/(?:chat|hooks)/(?P<channel>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
    re.ASCII,
)
_PROBES = ("/healthz", "/readyz", "/metrics")  # each is a tenant, and behind no flood of logins
_LOOK_UPS = "look-ups"  # a tenant too

_known: LRUCache[str, UUID] = LRUCache(20_000)
_known_lock = threading.Lock()


class Unauthenticated(Refusal):
    status, code = 401, "unauthenticated"


def tenant_of(path: str) -> Tenant:
    """The organization that an address names. It decides a request's share, never its rights."""
    if not (named := _OWNER.match(path)):
        return next(filter(path.startswith, _PROBES), None)
    with _known_lock:
        owner = _known.get(named[0])
    if owner is None and (owner := _look_up(**named.groupdict(""))):
        with _known_lock:
            _known[named[0]] = owner
    return owner


def require_insider(environ: WSGIEnvironment) -> None:
    """The view checks the caller again, and the role too."""
    named = _OWNER.match(environ["PATH_INFO"])
    with _database():
        if not (named and _belongs_to(named["slug"], environ)):
            raise Unauthenticated(
                "An upload needs a key of this organization, or a member's login."
            )


def _look_up(slug: str, channel: str) -> UUID | None:
    with lines.seated(_LOOK_UPS), _database():
        if slug:
            return Organization.objects.filter(slug=slug).values_list("id", flat=True).first()
        channels = Channel.across_organizations.filter(pk=channel)
        return channels.values_list("organization_id", flat=True).first()


def _belongs_to(slug: str, environ: WSGIEnvironment) -> bool:
    if (key := bearer_token(environ)) is not None:
        bearer = bearer_of(key, None)
        return bearer is not None and bearer.organization_slug == slug
    cookies, request = parse_cookie(environ.get("HTTP_COOKIE", "")), HttpRequest()
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    user = user_of(request)
    members = Membership.across_organizations.filter(organization__slug=slug)
    return user.is_authenticated and members.filter(user=user.pk).exists()


@contextmanager
def _database() -> Iterator[None]:
    with connections.lent():
        try:
            yield
        except Error:
            raise Unavailable("The database is unavailable. Try again shortly.") from None
        finally:
            close_old_connections()

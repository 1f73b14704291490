"""Who is calling: a key, or a logged-in user."""

from django.contrib.auth.models import AnonymousUser
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from skills.api.bearer import Bearer, bearer_of, bearer_token
from skills.api.scope import require_in_scope
from skills.models import Membership
from skills.roles import Actor
from skills.services.errors import NotFound
from skills.signin.sessions import require_second_step

_HOW = 'Send a key as "Authorization: Bearer <key>".'


class KeyAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Bearer] | None:
        if (key := bearer_token(request.META)) is None:
            return None
        path = (request.parser_context or {}).get("kwargs", {})
        if (bearer := bearer_of(key, path.get("specialist"))) is None:
            raise AuthenticationFailed("This key is unknown, has expired or has been revoked.")
        return AnonymousUser(), bearer

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Django's own request, because DRF's would consume the body looking for a form.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


def actor_in(request: Request, organization_slug: str) -> Actor:
    """The caller inside that organization. To a stranger it looks as if there were none."""
    caller: Bearer | Membership | None
    if isinstance(request.auth, Bearer):
        caller = request.auth if request.auth.organization_slug == organization_slug else None
    elif request.user.is_authenticated:
        memberships = Membership.across_organizations.select_related("user", "organization")
        caller = memberships.filter(user=request.user, organization__slug=organization_slug).first()
        if caller:
            require_second_step(caller)
    else:
        raise NotAuthenticated(_HOW)
    if caller is None:
        raise NotFound("There is no such organization.")
    if isinstance(caller, Bearer):
        require_in_scope(request, caller)
    return caller.actor

"""When a session counts as logged in."""

import time

from allauth.account.utils import perform_login
from allauth.core.context import request_context
from allauth.mfa.models import Authenticator
from django.contrib import auth
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject

from skills.models import Membership
from skills.services.errors import TwoStepRequired

_PASSED = "passed_authenticator"
_LOGGED_IN_AT = "logged_in_at"
_FRESH_SECONDS = 600


class SecondStepMiddleware(AuthenticationMiddleware):
    """Whoever has an authenticator app is anonymous, to every route, in a session without it.

    So turning it on ends the user's other logins, which a stolen password may have opened.
    """

    def process_request(self, request: HttpRequest) -> None:
        request.user = SimpleLazyObject(lambda: user_of(request))  # type: ignore[assignment]


def sign_in(request: HttpRequest, user: User, next_url: str = "") -> HttpResponse:
    """For someone who has proved who they are. The answer leads to their second step, if any."""
    start_login(request)
    with request_context(request):
        response: HttpResponse = perform_login(request, user, redirect_url=next_url)
    return response


def start_login(request: HttpRequest) -> None:
    """End any earlier login, since allauth asks no code of a session that has one."""
    if auth.SESSION_KEY in request.session:
        auth.logout(request)
    request.session.cycle_key()


def note_login(request: HttpRequest, user: User) -> None:
    """The user has just passed every step that they have."""
    request.session.cycle_key()  # a copy of the earlier cookie gains nothing
    request.session[_PASSED] = authenticator_id(user)
    request.session[_LOGGED_IN_AT] = time.time()


def is_fresh(request: HttpRequest) -> bool:
    """Whether the login is recent enough to change how the user signs in."""
    return bool(time.time() - request.session.get(_LOGGED_IN_AT, 0) < _FRESH_SECONDS)


def authenticator_id(user: User) -> int | None:
    apps = Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
    found: int | None = apps.values_list("id", flat=True).first()
    return found


def require_second_step(membership: Membership) -> None:
    """The middleware has seen to it that someone who has an app has used it."""
    if membership.organization.require_two_step and authenticator_id(membership.user) is None:
        raise TwoStepRequired(
            "This organization requires two-step sign-in. Set it up under “Your sign-in”."
        )


def user_of(request: HttpRequest) -> User | AnonymousUser:
    user = auth.get_user(request)
    if isinstance(user, User) and authenticator_id(user) in (None, request.session.get(_PASSED)):
        return user
    return AnonymousUser()

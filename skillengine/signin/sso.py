"""Single sign-on: the way to the provider, and who is let in on the way back."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, NoReturn

import httpx
from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.internal.flows.login import record_authentication
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.views.generic import TemplateView, View
from requests import RequestException, Session
from ssrfguard import SSRFGuardError

from skillengine.signin import identities, oidc
from skillengine.signin.account import OwnPage
from skillengine.signin.login import NOT_A_MEMBER, may_log_in
from skills.actions.accounts import disconnect_single_sign_on
from skills.actions.joining import accept_as_newcomer
from skills.admin.links import held_invitation
from skills.models.usernames import free_username
from skills.services.errors import Forbidden, Refusal
from skills.signin.sessions import sign_in, start_login
from skills.tools.transports import NotForProxy

logger = logging.getLogger(__name__)

_UNKNOWN = (
    "This identity is not connected to a login here. If you were invited, open the link in your "
    "invitation. If you have a password, log in with it and connect under “Your sign-in”."
)
_STALE = "This attempt is too old, was used already, or began in another browser. Start again."
_DECLINED = "The sign-on was cancelled, or your provider did not allow it."
_FAILED = (
    "The provider could not be reached, or its answer was not accepted. Try again later. "
    "The server's log has the cause."
)
# The last four are how allauth meets an answer of the wrong shape.
_FAULTS = (
    oidc.ProviderFault,
    httpx.HTTPError,
    RequestException,
    SSRFGuardError,
    AttributeError,
    KeyError,
    TypeError,
    ValueError,
)


class StartPage(View):
    def post(self, request: HttpRequest) -> HttpResponse:
        return _leave(request, AuthProcess.LOGIN)


class CallbackPage(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        client = oidc.Client(request, identities.provider_id())
        return _with_provider(request, lambda: OAuth2CallbackView.adapter_view(client)(request))


@method_decorator(reauthentication_required, name="get")
@method_decorator(reauthentication_required, name="post")
class ConnectPage(OwnPage, TemplateView):
    template_name = "signin/confirm.html"
    title = "Connect single sign-on"
    consequence = "You sign in at your provider next. From then on, that identity logs in as you."

    def applies(self) -> bool:
        return bool(settings.SKILLENGINE_OIDC) and not identities.connections_of(self.user).exists()

    def post(self, request: HttpRequest) -> HttpResponse:
        return _leave(request, AuthProcess.CONNECT)


@method_decorator(reauthentication_required, name="get")
@method_decorator(reauthentication_required, name="post")
class DisconnectPage(OwnPage, TemplateView):
    template_name = "signin/confirm.html"
    title = "Disconnect single sign-on"
    consequence = "You will log in with your password only."

    def applies(self) -> bool:
        return self.user.has_usable_password() and identities.connections_of(self.user).exists()

    def post(self, request: HttpRequest) -> HttpResponse:
        disconnect_single_sign_on(self.user)
        return redirect("mfa_index")


class SocialAdapter(DefaultSocialAccountAdapter):
    def get_requests_session(self) -> Session:
        return oidc.guarded_session()

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """The provider has vouched for someone. allauth's own sign-up never runs."""
        try:
            response = _arrive(request, sociallogin)
        except Refusal as refusal:
            response = _refuse(request, str(refusal), refusal.status)
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: str, exception: Any, extra_context: Any
    ) -> NoReturn:
        if exception:
            raise ImmediateHttpResponse(_failed(request, exception))
        if "state" not in extra_context:
            raise ImmediateHttpResponse(_refuse(request, _STALE, HTTPStatus.BAD_REQUEST))
        if error == AuthError.CANCELLED:
            raise ImmediateHttpResponse(_refuse(request, _DECLINED, HTTPStatus.FORBIDDEN))
        raise oidc.ProviderFault("It refused the request. Check the client's settings there.")


def _leave(request: HttpRequest, process: str) -> HttpResponse:
    def page() -> HttpResponse:
        address = oidc.Provider(request).redirect(request, process, get_next_redirect_url(request))
        response = render(request, "signin/leaving.html", {"address": address.url})
        # Not a redirect, which the policy `form-action 'self'` would stop after a form.
        response["Refresh"] = f"0; url={address.url}"
        return response

    return _with_provider(request, page)


def _arrive(request: HttpRequest, login: SocialLogin) -> HttpResponse:
    if login.state["process"] == AuthProcess.CONNECT:
        if not isinstance(request.user, User):
            raise Forbidden(_STALE)
        identities.connect(request.user, login.account.uid)
        messages.success(request, "You can now log in by single sign-on.")
        return redirect("mfa_index")
    if login.account.pk:
        if not (login.user.is_active and may_log_in(request, login.user)):
            raise Forbidden(NOT_A_MEMBER)
        return _log_in(request, login, login.state.get("next", ""))
    if (invitation := held_invitation(request)) is None:
        raise Forbidden(_UNKNOWN)
    with transaction.atomic():
        username = free_username(oidc.suggested_username(login))
        login.user = accept_as_newcomer(invitation, username, password=None).user
        identities.connect(login.user, login.account.uid)
    return _log_in(request, login)


def _log_in(request: HttpRequest, login: SocialLogin, next_url: str = "") -> HttpResponse:
    start_login(request)
    record_authentication(request, login)  # joining an organization asks how the user came in
    return sign_in(request, login.user, next_url)


def _with_provider(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    try:
        return respond()
    except _FAULTS as fault:
        return _failed(request, fault)


def _failed(request: HttpRequest, fault: Exception) -> HttpResponse:
    logger.error("Single sign-on failed at the provider. %s", _cause(fault))
    return _refuse(request, _FAILED, HTTPStatus.BAD_GATEWAY)


def _cause(fault: Exception) -> str:
    """A library's own text may quote a token."""
    match fault:
        case oidc.ProviderFault():
            return str(fault)
        case SSRFGuardError() | NotForProxy():
            return "Its host is private or unknown. List a private one in SKILLENGINE_TOOL_ALLOW."
        case OAuth2Error(__cause__=None):
            return "It gave no token. Check the client's id and secret."
        case OAuth2Error():
            return f"Its ID token is not valid: {type(fault.__cause__).__name__}."
    return f"It gave no usable answer: {type(fault).__name__}."


def _refuse(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "signin/sso_refused.html", {"reason": reason}, status=status)

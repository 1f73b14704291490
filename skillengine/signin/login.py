"""The login's two steps: a password, and then a code from those who have an authenticator app."""

from http import HTTPStatus
from typing import Any

from allauth.account.forms import LoginForm
from allauth.account.views import LoginView
from allauth.mfa.base.views import AuthenticateView
from django import forms
from django.conf import settings
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from skillengine.signin.codes import CodeForm
from skills.admin.links import held_invitation
from skills.admin.sites import memberships
from skills.models import Membership
from skills.models.usernames import user_named
from skills.signin.sessions import start_login
from skills.signin.spraying import is_paused, remember_browser

NOT_A_MEMBER = "You are not a member of any organization. Ask an owner."
_PAUSED = (
    "There have been too many wrong passwords. Try again in 15 minutes, or use a browser in which "
    "you have logged in before."
)


def may_log_in(request: HttpRequest, user: User) -> bool:
    is_member = Membership.across_organizations.filter(user=user).exists()
    return is_member or bool(held_invitation(request))


class PasswordForm(LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["login"] = UsernameField(
            label="Username", max_length=150, widget=forms.TextInput({"autofocus": True})
        )
        self.fields["password"] = forms.CharField(
            strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
        )

    def add_prefix(self, field_name: str) -> str:
        """The name that password managers and axes know."""
        return "username" if field_name == "login" else field_name

    def clean_login(self) -> str:
        typed: str = self.cleaned_data["login"]
        return user.username if (user := user_named(typed)) else typed

    def clean(self) -> Any:
        if not self.errors and is_paused(self.request, self.cleaned_data["login"]):
            raise forms.ValidationError(_PAUSED, code="throttled")
        cleaned = super().clean()
        if self.user and not may_log_in(self.request, self.user):
            raise forms.ValidationError(NOT_A_MEMBER)
        return cleaned


class LoginAgainPage(LoginView):
    """Asks even those who are logged in."""

    form_class = PasswordForm
    template_name = "signin/login.html"

    def form_valid(self, form: PasswordForm) -> HttpResponse:
        start_login(self.request)
        return remember_browser(super().form_valid(form), form.user)

    def form_invalid(self, form: PasswordForm) -> HttpResponse:
        response: HttpResponse = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response


class LoginPage(LoginAgainPage):
    """Sends on whoever is logged in already, which `js/login.js` relies on."""

    def get(self, request: HttpRequest) -> HttpResponse:
        if memberships(request):
            return redirect(self.get_next_url() or settings.LOGIN_REDIRECT_URL)
        if request.user.is_authenticated and held_invitation(request):
            return redirect("join")
        response: HttpResponse = super().get(request)
        return response


class CodePage(AuthenticateView):
    form_class = CodeForm
    template_name = "signin/code.html"

    def post(self, request: HttpRequest) -> HttpResponse:
        # Built here, as allauth takes a form without a code for a security key's.
        form = self.auth_form = CodeForm(request.POST, user=self.stage.login.user)
        self.webauthn_form = None
        response: HttpResponse = (self.form_valid if form.is_valid() else self.form_invalid)(form)
        if form.has_error("code", "throttled"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response

"""For someone who has forgotten their password."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from skills.actions.recovery import ask_for_reset, open_reset, reset_password
from skills.admin.account.base import AccountPage, LinkPage, NewPasswordForm
from skills.admin.forms import ActionForm
from skills.admin.links import held_digest
from skills.models import PasswordReset
from skills.signin.guessing import count_attempt
from skills.signin.spraying import remember_browser


class ForgotForm(ActionForm):
    name = forms.CharField(
        label="Username or e-mail address",
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )


class ForgotPasswordPage(AccountPage):
    template = "skills/account/forgot_password.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render(form=ForgotForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ForgotForm(request.POST)
        if not settings.SKILLENGINE_SENDS_MAIL or not form.is_valid():
            return self.render(form=form)
        count_attempt(request, "reset request")
        ask_for_reset(form.cleaned_data["name"])
        return self.render(is_done=True)


class ResetPasswordPage(LinkPage[PasswordReset]):
    template = "skills/account/reset_password.html"
    advice = "If you have set your password already, log in. Otherwise, ask for a new link."

    def find(self) -> PasswordReset | None:
        return open_reset(held_digest(self.request, "reset"))

    def get(self, request: HttpRequest) -> HttpResponse:
        return remember_browser(self.render(form=NewPasswordForm()), self.link.user)

    def post(self, request: HttpRequest) -> HttpResponse:
        form = NewPasswordForm(request.POST)
        user = form.attempt(lambda data: reset_password(self.link, data["password"]))
        return self.render(form=form, is_done=bool(user))

"""Where people see how they sign in, and turn their second step on and off."""

from typing import Any

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView, ViewRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.contrib import messages
from django.contrib.auth.mixins import LoginRequiredMixin
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.generic import TemplateView

from skillengine.signin.codes import SetUpForm, use_up
from skillengine.signin.identities import connections_of
from skills.actions.accounts import record_everywhere
from skills.admin.sites import memberships
from skills.signin import sessions


class OwnPage(LoginRequiredMixin):
    """A page that no longer applies, as after the Back button, leads to the overview."""

    user: User

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User):
            self.user = request.user
            if not self.applies():
                return redirect("mfa_index")
        return super().dispatch(request)

    def applies(self) -> bool:
        return True

    def has_app(self) -> bool:
        return sessions.authenticator_id(self.user) is not None


class OverviewPage(OwnPage, TemplateView):
    template_name = "signin/account.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        organizations = [each.organization for each in memberships(self.request).values()]
        has_app = self.has_app()
        closed = [each for each in organizations if each.require_two_step and not has_app]
        codes = Authenticator.objects.filter(user=self.user, type="recovery_codes").first()
        return {
            "has_app": has_app,
            "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
            "codes_unseen": codes and not codes.wrap().did_view,
            "is_connected": connections_of(self.user).exists(),
            "closed": closed,
            "open": [each for each in organizations if each not in closed],
        }


class SetUpPage(OwnPage, ActivateTOTPView):
    form_class = SetUpForm
    template_name = "signin/set_up.html"

    def applies(self) -> bool:
        return not self.has_app()

    def form_valid(self, form: SetUpForm) -> HttpResponse:
        try:
            with transaction.atomic():
                response: HttpResponse = super().form_valid(form)
                app = Authenticator.objects.get(user=self.user, type=Authenticator.Type.TOTP)
                use_up(app, form.cleaned_data["code"])
                record_everywhere(self.user, "member.turn_on_two_step")
        except IntegrityError:  # another browser has just set one up
            return redirect("mfa_index")
        form.forget_secret()
        sessions.note_login(self.request, self.user)
        return response


class RecoveryCodesPage(OwnPage, ViewRecoveryCodesView):
    template_name = "signin/recovery_codes.html"

    def applies(self) -> bool:
        return self.has_app()


class NewCodesPage(OwnPage, GenerateRecoveryCodesView):
    template_name = "signin/confirm.html"
    title = "Make new recovery codes"
    consequence = "The codes that you have now will stop working."

    def applies(self) -> bool:
        return self.has_app()

    @transaction.atomic
    def form_valid(self, form: Form) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        record_everywhere(self.user, "member.renew_recovery_codes")
        return response


class TurnOffPage(OwnPage, DeactivateTOTPView):
    template_name = "signin/confirm.html"
    title = "Turn off two-step sign-in"
    consequence = (
        "Your app's codes and your recovery codes will stop working. "
        "An organization that requires two steps will ask you to set them up again."
    )

    def applies(self) -> bool:
        return self.has_app()

    @transaction.atomic
    def form_valid(self, form: Form) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        record_everywhere(self.user, "member.turn_off_two_step")
        messages.success(self.request, "Two-step sign-in is off.")
        return response

from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from skills.actions.two_step import set_two_step_required
from skills.admin.base import Page, page
from skills.admin.sites import memberships
from skills.models import Membership
from skills.roles import Ability
from skills.services.errors import Invalid
from skills.signin.sessions import authenticator_id


@page("sign-in/", "sign_in_rules")
class SignInRulesPage(Page):
    template = "skills/settings/sign_in.html"
    read = write = Ability.MANAGE
    section = "settings"

    def context(self) -> dict[str, Any]:
        with_app = Authenticator.objects.filter(type=Authenticator.Type.TOTP).values("user")
        return {
            "without_app": self.rows(Membership).exclude(user__in=with_app).count(),
            "has_app": authenticator_id(self._owner().user) is not None,
            "provider": settings.SKILLENGINE_OIDC,
            "sends_mail": settings.SKILLENGINE_SENDS_MAIL,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        if (choice := request.POST.get("two_step")) not in ("required", "optional"):
            raise Invalid.at("two_step", "Two-step sign-in is either required or optional.")
        set_two_step_required(self._owner(), choice == "required")
        return self.go_to(self.url("sign_in_rules"), f"Two-step sign-in is now {choice}.")

    def _owner(self) -> Membership:
        return memberships(self.request)[self.organization.slug]

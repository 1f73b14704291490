from typing import Any

from allauth.mfa.models import Authenticator
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from skills.actions.account_mail import MailFailed, link_address
from skills.actions.invitations import (
    invite,
    mail_invitation,
    renew_invitation,
    revoke_invitation,
)
from skills.actions.members import change_role, remove_member
from skills.actions.publishing.guard import quoted
from skills.actions.recovery import clear_second_step, hand_out_reset
from skills.admin.base import Page, page
from skills.admin.forms import ActionForm
from skills.admin.shown_once import keep_for_showing, show_once
from skills.models import ApiKey, Invitation, Membership
from skills.models.tenancy import find
from skills.roles import Ability

_ROLES = {
    "agent": "Answers customers in the inbox, and sees nothing else.",
    "member": "Reads skills and history, and uses the test chat without calling real tools.",
    "admin": "Does both, edits and publishes skills, and sets up specialists and tools.",
    "owner": "Also manages members and API keys.",
}


class InvitationForm(ActionForm):
    email = forms.EmailField(
        label="E-mail address", max_length=254, widget=forms.EmailInput({"autocomplete": "off"})
    )
    role = forms.ChoiceField(choices=_ROLES, initial="member")


class MembersBase(Page):
    read = write = Ability.MANAGE
    section = "settings"

    def member(self) -> Membership:
        return find(self.rows(Membership).select_related("user"), id=self.kwargs["id"])

    def invitation(self) -> Invitation:
        return find(self.rows(Invitation), id=self.kwargs["id"])

    def deliver(self, invitation: Invitation, token: str) -> HttpResponse:
        """By e-mail if that is set, wanted and works, and otherwise as a link to copy."""
        if settings.SKILLENGINE_SENDS_MAIL and "copy" not in self.request.POST:
            try:
                mail_invitation(invitation, token)
                return self.go_to(self.url("members"), f"The invitation was sent to {invitation}.")
            except MailFailed as failure:
                messages.warning(self.request, str(failure))
        return self.show_link(
            "invitation", token, f"Send this link to {invitation}. It works once, for 7 days."
        )

    def show_link(self, kind: str, token: str, done: str) -> HttpResponse:
        # Only this owner sees it, so it may use the address that their own browser asked for.
        site = self.request.build_absolute_uri("/").rstrip("/")
        keep_for_showing(self, self.url("members"), link_address(kind, token, site))
        return self.go_to(self.url("members"), done)


@page("members/", "members")
class MembersPage(MembersBase):
    template = "skills/settings/members.html"

    def context(self) -> dict[str, Any]:
        members = (
            self.rows(Membership).select_related("user").order_by(Lower("user__username"), "id")
        )
        apps = Authenticator.objects.filter(user=OuterRef("user"), type=Authenticator.Type.TOTP)
        return {
            "listed": self.paginate(members.annotate(has_second_step=Exists(apps))),
            "invitations": self.rows(Invitation).order_by("email"),
            "link": show_once(self),
            "sends_mail": settings.SKILLENGINE_SENDS_MAIL,
            "form": InvitationForm(),
            "roles": _ROLES,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = InvitationForm(request.POST)
        if made := form.attempt(lambda data: invite(self.actor, **data)):
            return self.deliver(*made)
        return self.render(form=form)


@page("invitations/<uuid:id>/renew/", "renew_invitation")
class RenewInvitation(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        return self.deliver(*renew_invitation(self.actor, self.invitation()))


@page("invitations/<uuid:id>/revoke/", "revoke_invitation")
class RevokeInvitation(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        revoke_invitation(self.actor, invitation := self.invitation())
        return self.go_to(self.url("members"), f"The invitation of {invitation} is revoked.")


@page("members/<uuid:id>/reset/", "hand_out_reset")
class HandOutReset(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        token = hand_out_reset(self.actor, member := self.member())
        done = f"Send this link to {member}. It sets their password, and works once, for a day."
        return self.show_link("reset", token, done)


@page("members/<uuid:id>/clear-second-step/", "clear_second_step")
class ClearSecondStep(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        clear_second_step(self.actor, member := self.member())
        return self.go_to(self.url("members"), f"The second step of {member} is cleared.")


@page("members/<uuid:id>/role/", "change_role")
class ChangeRole(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        role, seen_role = request.POST.get("role", ""), request.POST.get("seen_role")
        member = change_role(self.actor, self.member(), role, seen_role=seen_role)
        stepped_down = member.user == request.user and not member.actor.can(Ability.MANAGE)
        done = f"{member} now has the {member.role} role."
        return self.go_to(self.url("home" if stepped_down else "members"), done)


@page("members/<uuid:id>/remove/", "remove_member")
class RemoveMember(MembersBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        remove_member(self.actor, member := self.member())
        if member.user == request.user:
            return self.go_to(reverse("admin:index"))
        keys = self.rows(ApiKey).filter(made_by=member.actor.person, revoked_at=None)
        if names := quoted(str(key) for key in keys.order_by("name") if not key.has_expired):
            advice = "Revoke any that they may have kept, under “API keys”."
            messages.warning(request, f"Keys that {member} made still work: {names}. {advice}")
        return self.go_to(self.url("members"), f"{member} is no longer a member.")

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from skills.actions.members import add_member, change_role, remove_member
from skills.admin.base import Page, page
from skills.admin.forms import ActionForm
from skills.models import Membership
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services.errors import Invalid

_ROLES = {
    "agent": "Answers customers in the inbox, and sees nothing else.",
    "member": "Reads skills and history, and uses the test chat without calling real tools.",
    "admin": "Does both, edits and publishes skills, and sets up specialists and tools.",
    "owner": "Also manages members and API keys.",
}


class MemberForm(ActionForm):
    username = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        label="First password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters. Leave it empty for someone who already logs in here.",
    )
    role = forms.ChoiceField(choices=_ROLES, initial="member")


class MembersBase(Page):
    read = write = Ability.MANAGE
    section = "settings"

    def member(self) -> Membership:
        return find(self.rows(Membership).select_related("user"), id=self.kwargs["id"])


@page("members/", "members")
class MembersPage(MembersBase):
    template = "skills/settings/members.html"

    def context(self) -> dict[str, Any]:
        members = self.rows(Membership).select_related("user").order_by("user__username")
        listed = self.paginate(members)
        return {"listed": listed, "form": MemberForm(), "roles": _ROLES}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = MemberForm(request.POST)
        if member := form.attempt(self._add):
            return self.go_to(self.url("members"), f"{member} can now log in as {member.role}.")
        return self.render(form=form)

    def _add(self, data: dict[str, Any]) -> Membership:
        exists = User.objects.filter(username=User.normalize_username(data["username"])).exists()
        # Whoever means to make a new user must not let a stranger of that name in.
        if exists and data["password"]:
            raise Invalid.at(
                "username",
                "Someone already has this username. Choose another, or leave the password empty "
                "to add that person.",
            )
        if not exists and not data["password"]:
            raise Invalid.at("password", "Nobody has this username yet, so they need a password.")
        return add_member(self.actor, data["username"], data["role"], data["password"] or None)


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
        return self.go_to(self.url("members"), f"{member} is no longer a member.")

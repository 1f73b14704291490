"""Where an invitation's link leads."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from skills.actions.accounts import is_beyond_owners
from skills.actions.joining import accept_as_newcomer, accept_as_user, has_unproved_address
from skills.admin.account.base import LinkPage, NewPasswordForm
from skills.admin.links import held_invitation
from skills.admin.sites import memberships
from skills.models import Invitation
from skills.signin.sessions import is_fresh, sign_in


class NewcomerForm(NewPasswordForm):
    username = forms.CharField(
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        help_text="You log in with it, and your colleagues see it.",
    )
    field_order = ("username",)


class UserForm(NewPasswordForm):
    keep_address = forms.BooleanField(required=False)

    def __init__(
        self, *args: Any, user: User, invitation: Invitation, by_password: bool, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.fields["keep_address"].label = f"{user.email} is mine: keep it for password resets"
        if not has_unproved_address(user, invitation):
            del self.fields["keep_address"]
        if is_beyond_owners(user) or not by_password:
            del self.fields["password"], self.fields["again"]


class JoinPage(LinkPage[Invitation]):
    template = "skills/account/join.html"
    advice = "If you have joined already, log in. Otherwise, ask for a new invitation."

    def find(self) -> Invitation | None:
        return held_invitation(self.request)

    def get(self, request: HttpRequest) -> HttpResponse:
        if isinstance(user := request.user, User):
            return self._show_to(user, self._user_form(user))
        return self.render(form=NewcomerForm(initial={"username": self.link.email}))

    def post(self, request: HttpRequest) -> HttpResponse:
        if isinstance(user := request.user, User):
            return self._join_as(user)
        form = NewcomerForm(request.POST)
        if member := form.attempt(
            lambda data: accept_as_newcomer(self.link, data["username"], data["password"])
        ):
            return sign_in(request, member.user, self._home())
        return self.render(form=form)

    def _join_as(self, user: User) -> HttpResponse:
        form = self._user_form(user, self.request.POST)
        if not is_fresh(self.request):
            return self._show_to(user, form)
        member = form.attempt(
            lambda data: accept_as_user(
                self.link,
                user,
                session_key=self.request.session.session_key,
                password=data.get("password"),
                identity=self._identity(user),
                keep_address=data.get("keep_address", False),
            )
        )
        if not member:
            return self._show_to(user, form)
        update_session_auth_hash(self.request, member.user)
        messages.success(self.request, f"You have joined {self.link.organization}.")
        return redirect(self._home())

    def _user_form(self, user: User, data: Any = None) -> UserForm:
        return UserForm(data, user=user, invitation=self.link, by_password=not self._identity(user))

    def _show_to(self, user: User, form: UserForm) -> HttpResponse:
        return self.render(
            form=form,
            is_member=self.link.organization.slug in memberships(self.request),
            is_fresh=is_fresh(self.request),
            keeps_one_way_in=not is_beyond_owners(user),
            has_single_sign_on=SocialAccount.objects.filter(user=user).exists(),
        )

    def _identity(self, user: User) -> SocialAccount | None:
        """The single sign-on by which this session logged in, if it did."""
        for step in get_authentication_records(self.request, user):
            if step["method"] == "socialaccount":
                theirs = SocialAccount.objects.filter(user=user, provider=step["provider"])
                return theirs.filter(uid=step["uid"]).first()
        return None

    def _home(self) -> str:
        return reverse("admin:home", kwargs={"org": self.link.organization.slug})

from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.generic import View

from skills.actions.accounts import DeadLink
from skills.admin.base import reasons_for
from skills.admin.forms import ActionForm
from skills.models.links import Link
from skills.services.errors import Refusal

L = TypeVar("L", bound=Link)


class NewPasswordForm(ActionForm):
    password = forms.CharField(
        label="New password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters.",
    )
    again = forms.CharField(
        label="The same again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class AccountPage(View):
    """Handlers use `render`, and refuse by raising."""

    template: ClassVar[str]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            self.load()
            return super().dispatch(request)
        except DeadLink as refusal:
            context = {"view": self, "reason": str(refusal)}
            return render(request, "skills/account/dead_link.html", context, status=refusal.status)
        except Refusal as refusal:
            reasons = {"reasons": reasons_for(refusal)}
            return render(request, "skills/refused.html", reasons, status=refusal.status)

    def load(self) -> None:
        """Find what the page is about."""

    def render(self, **more: Any) -> HttpResponse:
        context = {"view": self, "sends_mail": settings.SKILLENGINE_SENDS_MAIL, **more}
        return render(self.request, self.template, context)

    @property
    def login_url(self) -> str:
        """It asks even those who are logged in, and leads back to this page."""
        return reverse("login_again", query={"next": self.request.path})


class LinkPage(AccountPage, Generic[L]):
    """The page of the link that the browser holds. Its form sends the link's id as `link`."""

    advice: ClassVar[str]  # for someone whose link is dead

    link: L

    def find(self) -> L | None:
        raise NotImplementedError

    def load(self) -> None:
        if (link := self.find()) is None:
            raise DeadLink
        if self.request.method == "POST" and self.request.POST.get("link") != str(link.pk):
            raise DeadLink  # another tab has opened a different one since
        self.link = link

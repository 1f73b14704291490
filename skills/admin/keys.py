import shlex
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from skills.actions.keys import create_key, revoke_key
from skills.admin.base import Page, page
from skills.admin.forms import ActionForm
from skills.admin.shown_once import keep_for_showing, show_once
from skills.models import ApiKey, Specialist
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services import limits

_ROLES = {
    "runtime": "For your chat backend. Sends customers’ messages and gets the answers.",
    "member": "For reports. Reads skills and history and tries messages, but changes nothing.",
    "agent": "For your own helpdesk. Reads and answers the inbox, and nothing else.",
    "admin": "For automation. Does all of that, and changes specialists, skills and tools.",
}
_LIFETIMES = {"": "Never", **{str(days): f"In {days} days" for days in (7, 30, 90, 365)}}


class KeyForm(ActionForm):
    name = forms.CharField(
        max_length=limits.NAME_CHARS, help_text="Where it will be used, such as “Website chat”."
    )
    role = forms.ChoiceField(choices=_ROLES, initial="runtime")
    specialist = forms.ModelChoiceField(
        Specialist.across_organizations.none(),
        required=False,
        empty_label="All specialists",
        label="Reaches",
        help_text="A key for one specialist sees nothing of the others.",
    )
    days = forms.TypedChoiceField(
        choices=_LIFETIMES, coerce=int, empty_value=None, required=False, label="Expires"
    )

    def __init__(self, specialists: QuerySet[Specialist], *args: Any) -> None:
        super().__init__(*args)
        self.fields["specialist"].queryset = specialists.order_by("name")  # type: ignore[attr-defined]


class KeysBase(Page):
    read = write = Ability.MANAGE
    section = "settings"


@page("keys/", "keys")
class KeysPage(KeysBase):
    template = "skills/settings/keys.html"

    def context(self) -> dict[str, Any]:
        keys = self.rows(ApiKey).order_by(F("revoked_at").desc(nulls_first=True), "-created_at")
        secret = show_once(self)
        return {
            "listed": self.paginate(keys.select_related("specialist")),
            "form": KeyForm(self.rows(Specialist)),
            "secret": secret,
            "curl": secret and self._curl(secret),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = KeyForm(self.rows(Specialist), request.POST)
        if made := form.attempt(lambda data: create_key(self.actor, **data)):
            keep_for_showing(self, self.url("keys"), made[1])
            return self.go_to(self.url("keys"))
        return self.render(form=form)

    def _curl(self, key: str) -> str:
        """A request that the key's role may make, and that changes nothing."""
        row = find(self.rows(ApiKey), digest=ApiKey.digest_of(key))
        if row.role == "agent":
            path = reverse("api-conversations", kwargs={"org": self.organization.slug})
            url = self.request.build_absolute_uri(f"{path}?state=waiting")
            return shlex.join(["curl", url, "-H", f"Authorization: Bearer {key}"])
        specialist = row.specialist or self.rows(Specialist).order_by("created_at").first()
        slug = specialist.slug if specialist else "YOUR-SPECIALIST"
        path = reverse("api-evaluate", kwargs={"org": self.organization.slug, "specialist": slug})
        headers = ["-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
        url = self.request.build_absolute_uri(path)
        return shlex.join(["curl", url, *headers, "-d", '{"text": "Hello"}'])


@page("keys/<uuid:id>/revoke/", "revoke_key")
class RevokeKey(KeysBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        key = revoke_key(self.actor, find(self.rows(ApiKey), id=self.kwargs["id"]))
        return self.go_to(self.url("keys"), f"“{key}” is revoked.")

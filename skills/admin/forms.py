"""Forms only carry input to an action, which checks it."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Model
from django.http import QueryDict

from skills.actions import keys, members, skills, specialists, tools
from skills.admin.display import pretty
from skills.roles import KEY_ROLES, MEMBER_ROLES, Actor
from skills.services.cleaning import parse_json
from skills.services.errors import Invalid
from skills.services.settings import SpecialistSettings
from skills.tools import ToolSpec

_SETTINGS = f"Settings: {', '.join(SpecialistSettings.model_fields)}."
_TOOL_FIELDS = f"Fields: {', '.join(ToolSpec.model_fields)}."
_KEPT = "One that is left out stays as it is."


@dataclass(frozen=True)
class Secret:
    """A new row, and what is shown of it only once."""

    row: Model
    label: str
    value: str


class JSONObjectField(forms.CharField):
    widget = forms.Textarea({"rows": 24, "dir": "ltr", "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return pretty(value) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, Any]:
        try:
            parsed = parse_json(super().clean(value))
        except Invalid as error:
            raise forms.ValidationError(str(error)) from None
        if not isinstance(parsed, dict):
            raise forms.ValidationError("This must be a JSON object.")
        return parsed


class ParentField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """What a new row belongs to. It has no choices until ScopedAdmin gives it the user's."""

    def __init__(self) -> None:
        super().__init__(queryset=None, empty_label=None)

    def label_from_instance(self, obj: Any) -> str:
        return f"{obj} ({obj.organization})" if hasattr(obj, "organization") else str(obj)


class ActionForm(forms.Form):
    def __init__(self, data: QueryDict | None, row: Any) -> None:
        self.row = row
        super().__init__(data, initial=self.current())

    def current(self) -> dict[str, Any]:
        return {}

    def save(self, actor: Actor) -> Model | Secret:
        raise NotImplementedError


class NewMemberForm(ActionForm):
    organization = ParentField()
    username = forms.CharField()
    role = forms.ChoiceField(choices=[(role, role) for role in MEMBER_ROLES], initial="member")
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="For a new user. Someone who already has an account keeps their own.",
    )

    def save(self, actor: Actor) -> Model:
        data = self.cleaned_data
        return members.add_member(actor, data["username"], data["role"], data["password"])


class MemberForm(ActionForm):
    role = forms.ChoiceField(choices=[(role, role) for role in MEMBER_ROLES])

    def current(self) -> dict[str, Any]:
        return {"role": self.row.role}

    def save(self, actor: Actor) -> Model:
        return members.change_role(actor, self.row, self.cleaned_data["role"])


class NewKeyForm(ActionForm):
    organization = ParentField()
    name = forms.CharField(required=False)
    role = forms.ChoiceField(choices=[(role, role) for role in KEY_ROLES], initial="runtime")

    def save(self, actor: Actor) -> Secret:
        row, key = keys.create_key(actor, self.cleaned_data["role"], self.cleaned_data["name"])
        return Secret(row, "key", key)


class NewSpecialistForm(ActionForm):
    organization = ParentField()
    settings = JSONObjectField(initial={"slug": "", "name": ""}, help_text=_SETTINGS)

    def save(self, actor: Actor) -> Model:
        return specialists.create_specialist(actor, self.cleaned_data["settings"])


class SpecialistForm(ActionForm):
    settings = JSONObjectField(help_text=f"{_SETTINGS} {_KEPT}")

    def current(self) -> dict[str, Any]:
        row = self.row
        stored = row.stored_settings if isinstance(row.stored_settings, dict) else {}
        return {"settings": {"slug": row.slug, "name": row.name, **stored}}

    def save(self, actor: Actor) -> Model:
        return specialists.update_specialist(actor, self.row, self.cleaned_data["settings"])


class NewSkillForm(ActionForm):
    specialist = ParentField()
    slug = forms.CharField()
    draft = JSONObjectField(initial={"name": "", "trigger": {"keywords": []}, "instructions": ""})

    def save(self, actor: Actor) -> Model:
        data = self.cleaned_data
        return skills.create_skill(
            actor, data["specialist"], data["slug"], data["draft"], allow_errors=True
        )


class SkillForm(ActionForm):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    draft = JSONObjectField(help_text="Customers get it once you publish it, from the list.")

    def current(self) -> dict[str, Any]:
        return {"draft": self.row.draft, "revision": self.row.revision}

    def save(self, actor: Actor) -> Model:
        draft, revision = self.cleaned_data["draft"], self.cleaned_data["revision"]
        return skills.save_draft(actor, self.row, draft, revision=revision, allow_errors=True)


class NewToolForm(ActionForm):
    organization = ParentField()
    tool = JSONObjectField(initial={"name": "", "url": "", "headers": {}}, help_text=_TOOL_FIELDS)

    def save(self, actor: Actor) -> Secret:
        row, secret = tools.create_tool(actor, self.cleaned_data["tool"])
        return Secret(row, "signing secret", secret)


class ToolForm(ActionForm):
    tool = JSONObjectField(help_text=f"{_TOOL_FIELDS} {_KEPT} Headers are never read back.")

    def current(self) -> dict[str, Any]:
        shown = (name for name in ToolSpec.model_fields if name != "headers")
        return {"tool": {name: getattr(self.row, name) for name in shown}}

    def save(self, actor: Actor) -> Model:
        return tools.update_tool(actor, self.row, self.cleaned_data["tool"])

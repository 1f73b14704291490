"""A form for each kind of channel. Its fields are named as the keys of `config`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from django import forms

from executions.channels.kinds import ADAPTERS
from executions.models import Channel
from skills.admin.forms import ActionForm
from skills.models import Specialist
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.text.language import LANGUAGE_NAMES

_OWN_FIELDS = ("name", "enabled")
_HIDDEN = "It is encrypted and never shown again."
_STORED = "One is stored: leave this empty to keep it."


def _lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "ltr", "spellcheck": "false"})


class ChannelForm(ActionForm):
    kind: ClassVar[str]
    summary: ClassVar[str]
    described: ClassVar[tuple[str, ...]] = ()  # lines of text that the config's model has words for

    name = forms.CharField(max_length=limits.NAME_CHARS, help_text="Customers do not see it.")
    enabled = forms.BooleanField(label="Switched on", required=False)

    def __init__(
        self, data: Mapping[str, Any] | None, specialist: Specialist, channel: Channel | None = None
    ) -> None:
        self.adapter, self.specialist, self.channel = ADAPTERS[self.kind], specialist, channel
        declared = self.adapter.config_model.model_fields
        self.config: dict[str, Any] = {
            key: field.get_default(call_default_factory=True)
            for key, field in declared.items()
            if not field.is_required()
        } | (channel.config if channel else {})
        own = {"name": self.adapter.title, "enabled": True}
        own |= {key: getattr(channel, key) for key in _OWN_FIELDS} if channel else {}
        super().__init__(data, initial=self.config | own)
        self.add_fields()
        order = [*_OWN_FIELDS, *declared]  # in which `greeting_en` stands where `greeting` does
        self.order_fields([name for key in order for name in self.fields if name.startswith(key)])
        for field in self.fields.values():
            field.show_hidden_initial = not isinstance(field.widget, forms.PasswordInput)

    def add_fields(self) -> None:
        for key in self.described:
            about = self.adapter.config_model.model_fields[key]
            field = self.fields[key] = forms.CharField(
                label=about.title,
                help_text=about.description or "",
                widget=forms.TextInput({"dir": "ltr", "spellcheck": "false"}),
            )
            if key in self.adapter.secrets:
                field.widget = forms.PasswordInput({"autocomplete": "new-password"})
                field.required = self.channel is None
                field.help_text = f"{field.help_text} {_STORED if self.channel else _HIDDEN}"

    @property
    def lost_secrets(self) -> bool:
        """A form that comes back with errors does not repeat them."""
        return any(self.data.get(key) for key in self.adapter.secrets)

    def save_with(self, action: Callable[[dict[str, Any]], Channel]) -> Channel | None:
        def save(_: object) -> Channel:
            try:
                return action(self._changes())
            except Invalid as invalid:
                raise Invalid([self._placed(each) for each in invalid.problems]) from None

        return self.attempt(save)

    def edited(self) -> dict[str, Any]:
        """Only that, so that a colleague's later save of the rest stands."""
        names = set(self.changed_data if self.channel else self.cleaned_data)
        if "access_token" in names:  # it is meant for the address that this page shows
            names |= {"api_url", "base_url"}
        return {name: value for name, value in self.cleaned_data.items() if name in names}

    def _changes(self) -> dict[str, Any]:
        config = self.edited()
        own = {key: config.pop(key) for key in _OWN_FIELDS if key in config}
        return {"kind": self.kind, **own, "config": config}

    def _placed(self, problem: Problem) -> Problem:
        """At its field, and quoting its line if the field is a list."""
        name, _, index = problem.path.removeprefix("config.").partition(".")
        value, message = self.cleaned_data.get(name), problem.message
        if isinstance(value, list) and index:
            message = f"“{value[int(index)]}”: {message}"
        return replace(problem, path=name, message=message)


class WebForm(ChannelForm):
    kind, summary = "web", "A page to link to, and one script tag for your own site."

    allowed_origins = forms.CharField(
        label="Sites that may show the chat",
        required=False,
        widget=_lines(3),
        help_text="One on each line, such as https://shop.example.com. The chat page needs none.",
    )
    title = forms.CharField(required=False, help_text="At the top of the chat.")
    color = forms.CharField(label="Colour", widget=forms.ColorInput)
    messages_per_visitor = forms.IntegerField(label="Most messages a minute from one visitor")
    messages_per_address = forms.IntegerField(label="Most messages a minute from one IP address")
    messages_per_channel = forms.IntegerField(label="Most messages a minute in all")

    def add_fields(self) -> None:
        settings, greetings = self.specialist.settings, self.config["greeting"]
        languages = dict.fromkeys([settings.default_language, *settings.languages, *greetings])
        self.greetings = {f"greeting_{language}": language for language in languages}
        self.initial["allowed_origins"] = "\n".join(self.config["allowed_origins"])
        for name, language in self.greetings.items():
            self.fields[name] = forms.CharField(
                label=f"Greeting in {LANGUAGE_NAMES.get(language, language)}",
                required=False,
                max_length=limits.GREETING_CHARS,
                initial=greetings.get(language, ""),
                widget=forms.Textarea({"rows": 3, "dir": "auto"}),
            )
        self.fields[name].help_text = (
            "Shown before the customer writes. There is a box for each language that the "
            "specialist’s settings list."
        )

    def clean_allowed_origins(self) -> list[str]:
        return str(self.cleaned_data["allowed_origins"]).replace(",", " ").split()

    def edited(self) -> dict[str, Any]:
        edited = super().edited()
        written = {
            language: edited.pop(name).replace("\r\n", "\n")
            for name, language in self.greetings.items()
            if name in edited
        }
        return edited | ({"greeting": self.config["greeting"] | written} if written else {})


class WhatsAppForm(ChannelForm):
    kind, summary = "whatsapp", "Your business number, through Meta’s Cloud API."
    described = ("phone_number_id", "access_token", "app_secret", "api_url")


class ChatwootForm(ChannelForm):
    kind, summary = "chatwoot", "A bot in a Chatwoot inbox, which hands over to your agents there."
    described = ("base_url", "access_token", "webhook_secret")

    teams = forms.CharField(
        required=False,
        widget=_lines(2),
        help_text="For each team that a skill hands over to, a line with its id in Chatwoot, such "
        "as “billing = 3”.",
    )

    def add_fields(self) -> None:
        super().add_fields()
        teams = self.config["teams"].items()
        self.initial["teams"] = "\n".join(f"{team} = {number}" for team, number in teams)

    def clean_teams(self) -> dict[str, int]:
        teams = {}
        for line in filter(str.strip, self.cleaned_data["teams"].splitlines()):
            team, _, number = (part.strip() for part in line.rpartition("="))
            if not (team and re.fullmatch("[0-9]{1,18}", number)):
                raise forms.ValidationError(f"“{line}” is not a team, = and a number.")
            teams[team] = int(number)
        return teams


FORMS = {form.kind: form for form in (WebForm, WhatsAppForm, ChatwootForm)}

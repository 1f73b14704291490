from collections.abc import Mapping
from typing import Any

from django import forms

from skills.admin.forms import ActionForm
from skills.models import ModelConnection
from skills.services import limits

PROVIDERS = {
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "openai_compatible": "A server that is compatible with OpenAI’s Chat Completions",
}
PRESETS: dict[str, dict[str, Any]] = {
    "OpenAI": {"name": "openai", "provider": "openai", "model": "gpt-6-luna"},
    "Anthropic": {"name": "anthropic", "provider": "anthropic", "model": "claude-haiku-5-5"},
    "Ollama": {
        "name": "ollama",
        "provider": "openai_compatible",
        "model": "llama3.2",
        "base_url": "http://localhost:11434/v1",
        "timeout_seconds": 120,
    },
    "Another server": {"provider": "openai_compatible"},
}
_PLAIN_FIELDS = ("name", "provider", "model", "base_url", "timeout_seconds")


class ConnectionForm(ActionForm):
    name = forms.CharField(
        max_length=limits.SLUG_CHARS,
        help_text="What specialists’ settings call it: English letters, digits, hyphens and "
        "underscores.",
    )
    provider = forms.ChoiceField(choices=PROVIDERS)
    model = forms.CharField(
        max_length=limits.NAME_CHARS,
        help_text="As the provider spells it. Choose one that can use tools.",
    )
    base_url = forms.CharField(
        label="Base URL",
        required=False,
        widget=forms.TextInput({"dir": "ltr", "inputmode": "url"}),
        help_text="Leave it empty for OpenAI’s or Anthropic’s own service. A server on your own "
        "machine or network must be listed in SKILLENGINE_TOOL_ALLOW.",
    )
    api_key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is encrypted and never shown again. A local server may need none.",
    )
    remove_api_key = forms.BooleanField(label="Remove the stored key", required=False)
    timeout_seconds = forms.FloatField(
        label="Seconds to wait",
        initial=30,
        max_value=limits.MODEL_CALL_SECONDS,
        help_text="After that the fallback model is tried, or the customer gets a plainer reply.",
    )

    def __init__(
        self, data: Mapping[str, Any] | None, connection: ModelConnection | None, preset: str = ""
    ) -> None:
        self.connection = connection
        super().__init__(data, initial=_values_of(connection) if connection else PRESETS[preset])
        for name in _PLAIN_FIELDS:
            self.fields[name].show_hidden_initial = True
        if connection and connection.has_api_key:
            self.fields["api_key"].help_text = (
                "A key is stored. Leave this empty to keep it. It is dropped if the provider or "
                "the base URL changes."
            )
        else:
            del self.fields["remove_api_key"]

    def changes(self) -> dict[str, Any]:
        """Only what was edited, so that a colleague's later save of the rest stands."""
        data = self.cleaned_data
        names = set(self.changed_data if self.connection else data) & set(_PLAIN_FIELDS)
        if data["api_key"] or data.get("remove_api_key"):
            names.add("api_key")
        if data["api_key"]:  # it is meant for the address that this page shows
            names |= {"provider", "base_url"}
        return {name: data[name] for name in names}


def _values_of(connection: ModelConnection) -> dict[str, Any]:
    values = {name: getattr(connection, name) for name in _PLAIN_FIELDS}
    return values | {"timeout_seconds": f"{connection.timeout_seconds:g}"}

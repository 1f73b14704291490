from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.conf import settings

from skills.admin.forms import ActionForm
from skills.editor.tool_rows import Row, headers_from, parameter_rows, schema_from
from skills.encryption import WrongSecretKey
from skills.models import Specialist, Tool
from skills.services import limits
from skills.services.cleaning import clean_text
from skills.services.errors import Invalid

_PLAIN_FIELDS = ("name", "description", "url", "function", "method", "timeout_seconds")


class Rows(forms.Widget):
    """A table whose inputs are named `<field>-<column>`. A row with nothing typed is dropped."""

    def __init__(self, *, typed: tuple[str, ...], picked: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.typed, self.columns = typed, typed + picked

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Row]:
        cells = (
            [clean_text(cell).strip() for cell in data.getlist(f"{name}-{column}")]
            for column in self.columns
        )
        rows = (dict(zip(self.columns, row, strict=True)) for row in zip(*cells, strict=False))
        return [row for row in rows if any(row[column] for column in self.typed)]


class TestCallForm(ActionForm):
    arguments = forms.Field(required=False, widget=Rows(typed=("name", "value"), picked=("type",)))


class ToolForm(ActionForm):
    name = forms.CharField(
        max_length=limits.SLUG_CHARS,
        help_text="English letters, digits, hyphens and underscores. It cannot change later.",
    )
    description = forms.CharField(
        label="What it does",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="The assistant reads this to decide when to use the tool.",
    )
    target = forms.ChoiceField(choices={"url": "url", "function": "function"}, initial="url")
    url = forms.CharField(
        label="Address",
        required=False,
        widget=forms.TextInput({"dir": "ltr", "inputmode": "url"}),
        help_text="Such as https://shop.example/orders/{number}. A name in braces is filled in.",
    )
    function = forms.ChoiceField(
        required=False, choices=lambda: [(name, name) for name in settings.SKILLENGINE_PYTHON_TOOLS]
    )
    method = forms.ChoiceField(
        choices=[(method, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")],
        initial="POST",
    )
    timeout_seconds = forms.FloatField(
        label="Seconds to wait", initial=10, max_value=limits.TOOL_CALL_SECONDS
    )
    headers = forms.Field(required=False, widget=Rows(typed=("name", "value")))
    parameters = forms.Field(
        required=False, widget=Rows(typed=("name", "description"), picked=("type", "required"))
    )
    specialists = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(
        self, data: Mapping[str, Any] | None, tool: Tool | None, specialists: list[Specialist]
    ) -> None:
        super().__init__(data, initial=_initial(tool, specialists) if tool else {})
        self.tool = tool
        self.fields["name"].disabled = tool is not None
        self.fields["specialists"].choices = [(each.slug, each.name) for each in specialists]  # type: ignore[attr-defined]

    def spec(self) -> dict[str, Any]:
        """The valid form, as the actions take it."""
        data, tool = self.cleaned_data, self.tool
        if not data[target := data["target"]]:
            raise Invalid.at(target, "This is required.")
        stored = stored_headers(tool) if tool else {}
        if stored is None:
            raise Invalid.at("", "This tool’s secrets cannot be read, so it cannot be changed.")
        return {
            **{field: data[field] for field in _PLAIN_FIELDS},
            "description": data["description"].replace("\r\n", "\n"),
            "function" if target == "url" else "url": "",
            "headers": headers_from(data["headers"], stored) if target == "url" else {},
            "parameters": schema_from(data["parameters"], tool.parameters if tool else None),
        }


def stored_headers(tool: Tool) -> dict[str, str] | None:
    """None if they were encrypted under a key that the installation no longer has."""
    with suppress(WrongSecretKey):
        return tool.headers
    return None


def _initial(tool: Tool, specialists: list[Specialist]) -> dict[str, Any]:
    return {
        **{field: getattr(tool, field) for field in _PLAIN_FIELDS},
        "timeout_seconds": f"{tool.timeout_seconds:g}",
        "target": "function" if tool.function else "url",
        "headers": [{"name": name, "value": ""} for name in stored_headers(tool) or {}],
        "parameters": parameter_rows(tool.parameters),
        "specialists": [each.slug for each in specialists if tool.name in each.tool_names],
    }

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.conf import settings
from django.core import signing

from skills.admin.forms import ActionForm
from skills.editor.tool_merge import Merge, Values
from skills.editor.tool_rows import FormRow, headers_from, parameter_rows, schema_from
from skills.encryption import WrongSecretKey, fingerprints
from skills.models import Specialist, Tool
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean_text
from skills.services.validation.parsing import parse
from skills.tools import ToolSpec
from skills.tools.guard import origin_of

_PLAIN_FIELDS = (
    "name",
    "description",
    "url",
    "function",
    "method",
    "timeout_seconds",
    "idempotent",
)
_TARGETS = {"url": "A web service", "function": "Installed code"}
_READ_ONLY = {
    "": "Only if its method is GET",
    "true": "Yes, it changes nothing",
    "false": "No, it books, sends or changes something",
}
# What is merged as a whole, with the words for those values that are not plain text.
_SINGLE_VALUES: dict[str, Mapping[Any, str]] = {
    "description": {},
    "target": _TARGETS,
    "url": {},
    "function": {},
    "method": {},
    "timeout_seconds": {},
    "read_only": _READ_ONLY,
    "idempotent": {True: "ticked", False: "not ticked"},
}
_OPENED = "skills.admin.tool_forms.opened"


class Rows(forms.Widget):
    """A table whose inputs are named `<field>-<column>`. A row with nothing typed is dropped."""

    def __init__(self, *, typed: tuple[str, ...], picked: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.typed, self.columns = typed, typed + picked

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[FormRow]:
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
    target = forms.ChoiceField(label="What it calls", choices=_TARGETS, initial="url")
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
    read_only = forms.ChoiceField(
        label="It only looks things up", required=False, choices=_READ_ONLY
    )
    idempotent = forms.BooleanField(
        label="It ignores a call that it has already had",
        required=False,
        help_text="Tick this only if its developers say that it acts once for each call id. "
        "Otherwise a customer could be charged or booked twice.",
    )
    headers = forms.Field(required=False, widget=Rows(typed=("name", "value")))
    parameters = forms.Field(
        required=False, widget=Rows(typed=("name", "description"), picked=("type", "required"))
    )
    specialists = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    # The tool as the page first showed it, by which a colleague's later save is noticed.
    opened = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Mapping[str, Any] | None, tool: Tool | None, specialists: list[Specialist]
    ) -> None:
        self.tool, self.saved = tool, _values_of(tool, specialists) if tool else {}
        self.specialist_names = {each.slug: each.name for each in specialists}
        opened = {"opened": signing.dumps(self.saved, salt=_OPENED, compress=True)} if tool else {}
        super().__init__(data, initial=self.saved | opened)
        self.fields["name"].disabled = tool is not None
        self.fields["specialists"].choices = self.specialist_names  # type: ignore[attr-defined]

    def merged_if_stale(self) -> Merge | None:
        """What was typed, with what has been saved since the page was opened, if anything has."""
        if not (self.tool and self["opened"].data):
            return None
        try:
            opened = signing.loads(self["opened"].data, salt=_OPENED)
        except signing.BadSignature:
            raise Invalid.at("", "This page is out of date. Open the tool again.") from None
        merge = Merge(opened, self.saved, self._typed())
        for name, words in _SINGLE_VALUES.items():
            merge.bring_value(name, str(self[name].label), words)
        merge.bring_specialists(self.specialist_names)
        merge.bring_headers()
        merge.bring_parameters()
        return merge if merge.notes else None

    def _typed(self) -> Values:
        typed = {name: self[name].data for name in ("headers", "parameters", "specialists")}
        for name in _SINGLE_VALUES:
            typed[name] = _plain(self[name].data)
        return typed | {"function" if typed["target"] == "url" else "url": ""}

    def spec(self) -> dict[str, Any]:
        """The valid form, as the actions take it."""
        data, tool = self.cleaned_data, self.tool
        if not data[target := data["target"]]:
            raise Invalid.at(target, "This is required.")
        stored = stored_headers(tool) if tool else {}
        if stored is None:
            raise Invalid.at("", "This tool’s secrets cannot be read, so it cannot be changed.")
        headers = {}
        if target == "url":
            headers = headers_from(data["headers"], stored, has_moved=self._has_moved())
        is_get = target == "url" and data["method"] == "GET"
        return {
            **{field: data[field] for field in _PLAIN_FIELDS},
            "read_only": data["read_only"] == "true" if data["read_only"] else is_get,
            "description": data["description"].replace("\r\n", "\n"),
            "function" if target == "url" else "url": "",
            "headers": headers,
            "parameters": schema_from(data["parameters"], tool.parameters if tool else None),
        }

    def _has_moved(self) -> bool:
        if self.tool is None:
            return False
        # Parsed first, so that a mistyped address is reported as that.
        url = parse(ToolSpec, {"name": self.tool.name, "url": self.cleaned_data["url"]}).url
        return origin_of(url) != origin_of(self.tool.url)


def stored_headers(tool: Tool) -> dict[str, str] | None:
    """None if they were encrypted under a key that the installation no longer has."""
    with suppress(WrongSecretKey):
        return tool.headers
    return None


def _plain(value: Any) -> Any:
    """Without the differences that a browser makes to text."""
    return value if isinstance(value, bool) else (value or "").replace("\r\n", "\n").strip()


def _values_of(tool: Tool, specialists: list[Specialist]) -> Values:
    headers = stored_headers(tool) or {}
    is_get = bool(tool.url) and tool.method == "GET"
    return {
        **{field: getattr(tool, field) for field in _PLAIN_FIELDS},
        "description": _plain(tool.description),
        "read_only": "" if tool.read_only == is_get else str(tool.read_only).lower(),
        "timeout_seconds": f"{tool.timeout_seconds:g}",
        "target": "function" if tool.function else "url",
        "headers": [{"name": name, "value": ""} for name in headers],
        "header_marks": {
            name: fingerprints(f"{tool.id} {value}")[0] for name, value in headers.items()
        },
        "parameters": parameter_rows(tool.parameters),
        "specialists": [each.slug for each in specialists if tool.name in each.tool_names],
    }

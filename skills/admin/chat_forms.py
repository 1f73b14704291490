"""What the test chat's forms send."""

from typing import Any

from django.http import QueryDict

from skills.editor.typed_data import data_of
from skills.services import limits
from skills.services.errors import Invalid, TooLarge
from skills.services.flow import paths
from skills.services.flow.tool_calls import ToolResult
from skills.services.message import Message
from skills.services.validation.cleaning import clean, json_bytes, parse_json
from skills.services.validation.parsing import parse


def message_of(form: QueryDict) -> Message:
    rows = _rows(form, "context")
    if any(value.strip() and not name.strip() for name, value in rows):
        raise Invalid.at("", "Give each detail about the customer a name.")
    known = data_of((".".join(paths.split(name, "context")), value) for name, value in rows)
    if others := known.keys() - {"context", "classification"}:
        name = min(others)
        raise Invalid.at("", f"“{name}” is a reserved name. Write “context.{name}” instead.")
    fields = {name: form.get(name, "").strip() or None for name in ("language", "time_zone")}
    fields["text"] = form.get("text", "")
    if isinstance(button := parse_json(form.get("button") or "{}"), dict):
        fields |= button
    message = parse(Message, clean(fields | known), is_new=True)
    if intent := clean(form.get("intent", "").strip()):
        classification = {**message.classification, "intent": intent}
        return message.model_copy(update={"classification": classification})
    return message


def result_of(form: QueryDict, *, has_failed: bool) -> ToolResult:
    pasted = form.get("pasted", "").strip()
    body: Any = parse_json(pasted, spell_large=True) if pasted else data_of(_rows(form, "result"))
    if json_bytes(body) > limits.TOOL_ANSWER_BYTES:
        raise TooLarge("A tool's result may take at most 256 KB.")
    if not has_failed:
        return ToolResult(body)
    status = form.get("status", "").strip()
    if status and not (len(status) == 3 and paths.is_index(status)):
        raise Invalid.at("", "A status has three digits, such as 404.")
    error = "It was made to fail in the test chat."
    return ToolResult(None if body == {} else body, int(status) if status else None, error)


def _rows(form: QueryDict, kind: str) -> list[tuple[str, str]]:
    return list(zip(form.getlist(f"{kind}_name"), form.getlist(f"{kind}_value"), strict=False))

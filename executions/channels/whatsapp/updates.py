"""Reads a webhook's updates as the pipeline's events."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from django.utils import timezone
from pydantic import AfterValidator, BaseModel, Field

from executions.channels.buttons import pressed
from executions.channels.events import CustomerRenamed, Event, Incoming, Receipt
from executions.channels.webhooks import skipping_unreadable, tell_operator
from executions.channels.whatsapp.errors import error_of
from executions.models import Channel, ChannelMessage
from skills.services import limits
from skills.services.message import Message
from skills.services.validation.cleaning import clean_text

Status = ChannelMessage.Status
UserId = Annotated[str, Field(pattern=r"^([A-Za-z]{2}\.(ENT\.)?[A-Za-z0-9]{1,128})?$")]
Number = Annotated[
    str, Field(pattern=r"^\+?[0-9]{0,20}$"), AfterValidator(lambda number: number.lstrip("+"))
]

_MEDIA = ("image", "audio", "video", "document", "sticker", "location", "contacts", "order")
_ANOTHER_NUMBER = "A webhook was ignored. It is for the phone number id {}, and not for this one."
_RENAMES = ("user_changed_number", "user_changed_user_id")
_STATUSES = {
    "sent": Status.SENT,
    "delivered": Status.DELIVERED,
    "read": Status.DELIVERED,
    "played": Status.DELIVERED,
    "failed": Status.FAILED,
}


class _User(BaseModel):
    wa_id: Number | None = None
    user_id: UserId | None = None


class _System(_User):
    type: str = ""
    previous_user_id: UserId | None = None


class _Message(BaseModel):
    id: Annotated[str, Field(pattern=r"^[!-~]+$", max_length=limits.MESSAGE_ID_CHARS)]
    type: str
    number: Annotated[Number | None, Field(alias="from")] = None
    from_user_id: UserId | None = None
    timestamp: int = Field(default_factory=lambda: int(timezone.now().timestamp()), ge=0)
    system: _System = _System()


class _Error(BaseModel):
    code: int


class _Status(BaseModel):
    status: str
    biz_opaque_callback_data: str | None = None
    errors: list[_Error] = []


def events_in(body: bytes, channel: Channel, phone_number_id: str) -> list[Event]:
    timed: list[tuple[int, Event]] = []
    receipts: list[Event] = []
    for value in _values(body, channel, phone_number_id):
        contacts = _contacts(value)
        for update in _objects(value, "messages"):
            with skipping_unreadable(channel):
                message = _Message.model_validate(update)
                if event := _rename(message) or _incoming(message, update, contacts):
                    timed.append((message.timestamp, event))
        for update in _objects(value, "statuses"):
            with skipping_unreadable(channel):
                receipts += _receipts(_Status.model_validate(update))
        for update in _objects(value, "errors"):
            with skipping_unreadable(channel):
                tell_operator(channel, str(error_of(_Error.model_validate(update).code)))
    return [event for _, event in sorted(timed, key=lambda pair: pair[0])] + receipts


def _values(body: bytes, channel: Channel, phone_number_id: str) -> Iterator[dict[str, Any]]:
    """An app's webhook also reports on its other numbers, and on matters other than messages."""
    payload = None
    with skipping_unreadable(channel):
        payload = json.loads(body)
    for entry in _objects(payload, "entry"):
        for change in _objects(entry, "changes"):
            number = _text(change, "value", "metadata", "phone_number_id")
            if change.get("field") != "messages":
                continue
            if number == phone_number_id:
                yield change["value"]
            elif number.isdecimal() and not channel.last_received_at:  # most likely a wrong id
                tell_operator(channel, _ANOTHER_NUMBER.format(number[:32]))


def _contacts(value: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By user id and by number."""
    return {
        name: contact
        for contact in _objects(value, "contacts")
        for key in ("user_id", "wa_id")
        if (name := _text(contact, key))
    }


def _rename(message: _Message) -> CustomerRenamed | None:
    system = message.system
    previous = system.previous_user_id or message.from_user_id or message.number
    current = system.user_id or system.wa_id
    if system.type in _RENAMES and previous and current and previous != current:
        return CustomerRenamed(previous, current)
    return None


def _incoming(
    message: _Message, update: dict[str, Any], contacts: dict[str, dict[str, Any]]
) -> Incoming | None:
    if (said := _said(message.type, update)) is None:
        return None
    contact = contacts.get(message.from_user_id or "") or contacts.get(message.number or "") or {}
    known = _User.model_validate(contact)
    number = message.number or known.wa_id
    if not (customer := message.from_user_id or known.user_id or number):
        raise ValueError("It names no sender.")
    context = {
        "phone": number and f"+{number}",
        "name": _text(contact, "profile", "name")[: limits.NAME_CHARS],
    }
    return Incoming(
        customer,
        message.id,
        said.model_copy(update={"context": {key: it for key, it in context.items() if it}}),
        media=message.type if message.type in _MEDIA else "",
        address={"number": number},
        sent_at=datetime.fromtimestamp(min(message.timestamp, timezone.now().timestamp()), UTC),
    )


def _said(kind: str, update: dict[str, Any]) -> Message | None:
    """None for what answers no question, such as a reaction or an edit."""
    if kind == "text":
        return Message(text=_text(update, "text", "body"))
    if kind == "button":  # a template's, which something else sent
        return Message(text=_text(update, "button", "text"))
    if kind in _MEDIA:
        return Message(text=_text(update, kind, "caption"))
    for reply in ("button_reply", "list_reply"):
        if button_id := _text(update, "interactive", reply, "id"):
            return pressed(button_id, _text(update, "interactive", reply, "title"))
    return None


def _receipts(update: _Status) -> list[Receipt]:
    """None for a message that something else sent from the same number."""
    with suppress(ValueError, KeyError):
        message, status = UUID(update.biz_opaque_callback_data or ""), _STATUSES[update.status]
        if status != Status.FAILED:
            return [Receipt(message, status)]
        if not update.errors:
            return [Receipt(message, status, "WhatsApp could not deliver the message.")]
        error = error_of(update.errors[0].code)
        return [Receipt(message, status, str(error), permanent=error.permanent)]
    return []


def _objects(parent: object, key: str) -> list[dict[str, Any]]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(value: object, *path: str) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return clean_text(value)[: limits.MESSAGE_CHARS] if isinstance(value, str) else ""

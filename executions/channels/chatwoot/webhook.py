"""Reads a webhook as the pipeline's events."""

import hashlib
import json
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from executions.channels.buttons import pressed
from executions.channels.events import Event, Incoming, StateChanged
from executions.models import Conversation
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.message import Message
from skills.services.validation.cleaning import clean, clean_text, json_bytes

State = Conversation.State
Id = Annotated[int, Field(ge=0, lt=2**63)]

_STATUS_EVENTS = (
    "conversation_opened",
    "conversation_resolved",
    "conversation_status_changed",
    "conversation_updated",
)
_CONTACT = ("name", "email", "phone_number", "custom_attributes")


class _Meta(BaseModel):
    sender: dict[str, Any] | None = None  # the contact, whoever wrote the message
    assignee: dict[str, Any] | None = None
    hmac_verified: bool | None = None


class _Conversation(BaseModel):
    id: Id
    inbox_id: Id = 0
    status: Literal["pending", "open", "snoozed", "resolved"]
    channel: Annotated[str, Field(max_length=limits.NAME_CHARS)] | None = None
    meta: _Meta = _Meta()

    @property
    def customer(self) -> str:
        """Its id is unique only in an account, which status events do not name. An inbox's is."""
        return f"{self.inbox_id}-{self.id}"

    @property
    def state(self) -> State:
        with_people = State.WITH_AGENT if self.meta.assignee else State.WAITING
        return {"pending": State.BOT, "resolved": State.CLOSED}.get(self.status, with_people)


class _Account(BaseModel):
    id: Id


class _Attachment(BaseModel):
    file_type: Annotated[str, Field(pattern=r"^[a-z_]{1,32}$")] | None = None


class _Message(BaseModel):
    id: Id
    message_type: str
    private: bool | None = None
    content: Any = None  # pydantic would refuse a string with half an emoji
    content_type: str | None = None
    content_attributes: dict[str, Any] | None = None
    attachments: list[_Attachment] | None = None
    sender: dict[str, Any] | None = None
    account: _Account
    conversation: _Conversation


def events_in(body: bytes) -> list[Event]:
    match payload := json.loads(body):
        case {"event": "message_created" | "message_updated" as event}:
            return _of_message(_Message.model_validate(payload), is_new=event == "message_created")
        case {"event": event} if event in _STATUS_EVENTS:
            conversation = _Conversation.model_validate(payload)
            # Setting a hand-over's priority is an update, which may be reported after the opening.
            if (event, conversation.state) != ("conversation_updated", State.BOT):
                return [StateChanged(conversation.customer, conversation.state)]
    return []


def _of_message(message: _Message, *, is_new: bool) -> list[Event]:
    """Older versions send no event when a conversation returns to the bot, so messages tell too."""
    conversation = message.conversation
    said = None if message.private else _typed(message) if is_new else _clicked(message)
    if conversation.state != State.BOT:
        return [StateChanged(conversation.customer, conversation.state)]
    if not said:  # such as the bot's own last words, which may be reported after its hand-over
        return []
    message_id, content = said
    attachments = message.attachments if is_new else None
    incoming = Incoming(
        conversation.customer,
        message_id,
        content.model_copy(update={"context": _context(message)}),
        media=(attachments[0].file_type or "file") if attachments else "",
        address={
            "account": message.account.id,
            "conversation": conversation.id,
            "channel": conversation.channel,
        },
    )
    return [StateChanged(conversation.customer, State.BOT, message_id), incoming]


def _typed(message: _Message) -> tuple[str, Message] | None:
    if message.message_type != "incoming":
        return None
    return str(message.id), Message(text=_text(message.content, limits.MESSAGE_CHARS))


def _clicked(message: _Message) -> tuple[str, Message] | None:
    """A click updates the bot's own message, and every later update of that repeats it."""
    match message.message_type, message.content_type, message.content_attributes:
        case "outgoing", "input_select" | None, {
            "submitted_values": [{"value": str(value)} as item, *_]
        }:
            value = clean_text(value)
            label = _text(item.get("title"), limits.MESSAGE_CHARS)
            digest = hashlib.sha256(value.encode()).hexdigest()[:16]
            return f"{message.id}:{digest}", pressed(value, label)
    return None


def _context(message: _Message) -> dict[str, Any]:
    """A visitor can set any attribute in the widget, so none may pose as a host's own key."""
    meta = message.conversation.meta
    is_from_contact = message.message_type == "incoming"
    sender = meta.sender or (is_from_contact and message.sender) or {}
    context: dict[str, Any] = {"contact": {}}
    for key in _CONTACT:
        with suppress(Invalid):  # an odd attribute must not cost the message
            value = clean(sender.get(key), ("context", "contact", key), spell_large=True)
            if value and json_bytes(value) <= limits.CONTACT_ATTRIBUTE_BYTES:
                context["contact"][key] = value
    if name := _text(sender.get("name"), limits.NAME_CHARS):
        context["name"] = name
    if meta.hmac_verified and (identifier := sender.get("identifier")):
        context["identifier"] = _text(identifier, limits.MESSAGE_CHARS)
    return context


def _text(value: object, most: int) -> str:
    return clean_text(value)[:most] if isinstance(value, str) else ""

"""What a channel tells the pipeline, in the same terms for every kind."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from executions.models import ChannelMessage, Conversation
from skills.services.message import Message


@dataclass(frozen=True)
class Incoming:
    """A customer's message."""

    customer: str
    message_id: str
    message: Message
    media: str = ""  # such as "image"
    address: dict[str, Any] = field(default_factory=dict)
    sent_at: datetime | None = None


@dataclass(frozen=True)
class Receipt:
    """What became of a message of ours."""

    message: UUID
    status: ChannelMessage.Status
    error: str = ""
    permanent: bool = True  # of a failure; after any other, the message is sent again


@dataclass(frozen=True)
class StateChanged:
    """People who work in the channel itself have taken, released or closed a conversation."""

    customer: str
    state: Conversation.State
    message_id: str = ""  # of the message that told of it, whose repeat tells nothing new


@dataclass(frozen=True)
class CustomerRenamed:
    previous: str
    customer: str


Event = Incoming | Receipt | StateChanged | CustomerRenamed

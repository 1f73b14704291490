"""What the inbox's routes give."""

from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel, Field

from executions.inbox.queries import capabilities_of
from executions.models import ChannelMessage, Conversation
from skills.services.events import Choice


class ConversationRecord(BaseModel):
    id: UUID
    specialist: str
    channel: UUID
    thread: str
    state: Conversation.State
    priority: str | None
    team: str | None
    reason: str | None
    agent: str | None
    waiting_since: datetime | None
    collected_data: dict[str, Any]
    has_own_inbox: bool = Field(description="People answer it in its channel, and not here.")
    updated_at: datetime

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        return cls(
            id=conversation.id,
            specialist=conversation.specialist.slug,
            channel=conversation.channel_id,
            thread=conversation.thread,
            state=Conversation.State(conversation.state),
            priority=conversation.priority or None,
            team=conversation.team or None,
            reason=conversation.reason or None,
            agent=conversation.agent or None,
            waiting_since=conversation.waiting_since,
            collected_data=conversation.collected_data,
            has_own_inbox=capabilities_of(conversation).has_own_inbox,
            updated_at=conversation.updated_at,
        )


class ConversationMessage(BaseModel):
    id: UUID
    sender: ChannelMessage.Sender = Field(alias="from")
    agent: str | None
    private: bool
    text: str = Field(description="Masked. It is empty while the status is `received`.")
    media: str | None = Field(description="The type of a file that was sent, which is not kept.")
    choices: list[Choice]
    helpful: bool | None = Field(description="The customer's rating of it.")
    status: str = Field(description=f"One of {', '.join(ChannelMessage.Status.values)}.")
    error: str | None = Field(description="Why it could not be delivered.")
    created_at: datetime

    model_config = {"serialize_by_alias": True}

    @classmethod
    def of(cls, message: ChannelMessage) -> Self:
        plain = ("id", "private", "text", "choices", "helpful", "status", "created_at")
        return cls.model_validate(
            {name: getattr(message, name) for name in plain}
            | {name: getattr(message, name) or None for name in ("agent", "media", "error")}
            | {"from": message.sender}
        )

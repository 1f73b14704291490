"""What each kind of channel provides to the one pipeline."""

from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar, Generic, TypeVar
from uuid import UUID

from django.http import HttpRequest

from executions.channels.events import Event
from executions.models import Channel, Conversation
from skills.services.errors import NotFound
from skills.services.events import Choice
from skills.services.validation.parsing import Strict

ConfigType = TypeVar("ConfigType", bound=Strict)


@dataclass(frozen=True)
class Capabilities:
    """What a channel can show. The pipeline splits longer text, and numbers other choices."""

    text_chars: int
    buttons: int
    label_chars: int
    text_chars_with_buttons: int
    markdown: bool = True
    joins_messages: bool = False  # a turn's messages go as one
    is_polled: bool = False  # customers fetch their messages, so nothing is sent
    has_own_inbox: bool = False  # people answer there, and not in ours
    reply_window: timedelta | None = None  # from the customer's last message


@dataclass(frozen=True)
class Outgoing:
    """One send, which fits the channel's capabilities."""

    message: UUID  # which a `Receipt` names; the stored one's, for its last part
    text: str
    choices: list[Choice]
    question_id: str
    language: str


class DeliveryError(Exception):
    """Its text is shown to operators, so it quotes no customer and no secret."""

    def __init__(self, reason: str, *, permanent: bool, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.permanent, self.retry_after = permanent, retry_after


class Adapter(Generic[ConfigType]):
    title: ClassVar[str]
    capabilities: ClassVar[Capabilities]
    secrets: ClassVar[tuple[str, ...]]  # the fields of its config that are never read back
    config_model: type[ConfigType]

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.config = self.config_model.model_validate(channel.config | channel.secrets)

    def capabilities_for(self, conversation: Conversation) -> Capabilities:
        """What can be shown to this customer, where that differs within one channel."""
        return self.capabilities

    def verify(self, request: HttpRequest) -> str:
        """The answer to a GET of its webhook."""
        raise NotFound("This channel takes no such request.")

    def read(self, request: HttpRequest) -> list[Event]:
        """Check who sent a webhook, and say what it tells. Refuses by raising."""
        raise NotFound("This channel takes no webhooks.")

    def send(self, conversation: Conversation, outgoing: Outgoing) -> None:
        """Raises `DeliveryError`. It is not called for a channel that is polled."""
        raise NotImplementedError

    def hand_over(self, conversation: Conversation) -> None:
        """Pass the conversation to the channel's own inbox. It must be safe to repeat."""
        raise NotImplementedError

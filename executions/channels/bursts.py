"""Which of a conversation's waiting messages its next turn takes, and as what message."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from executions.channels.fitting import number_in, numbered_choice
from executions.channels.handing_over import thread_key
from executions.channels.kinds import ADAPTERS, adapter_of
from executions.models import ChannelMessage, Conversation
from executions.runtime import state_rows, store
from executions.runtime.finishing import catalog_of
from executions.runtime.idempotency import IdempotencyKey
from skills.encryption import unseal
from skills.models.plain_sql import PlainSql, writing
from skills.services import limits
from skills.services.flow.secret_memory import codes_in
from skills.services.message import Message
from skills.services.moves import find_move

_WAITING = f"""
    conversation_id = :id AND status = 'received' ORDER BY number LIMIT {limits.BURST_MESSAGES}
"""
_LAST_OF_BOT = (
    "conversation_id = :id AND sender = 'bot' AND NOT private ORDER BY number DESC LIMIT 1"
)
_LIKE_AN_ANSWER = re.compile(r"\d|@")
_COURTESIES = ("greeting", "thanks")


@dataclass
class Burst:
    """One message, or several that get one reply."""

    conversation: Conversation
    stored: list[ChannelMessage]

    @cached_property
    def messages(self) -> list[Message]:
        return list(map(_opened, self.stored))

    @property
    def key(self) -> IdempotencyKey:
        """Of the first message as it came, so that no later event changes it."""
        first = self.messages[0]
        return IdempotencyKey.of(self.stored[0].external_id, first.text, first.choice)

    def as_one(self) -> Message:
        *earlier, last = self.messages
        if not earlier:
            return self._as_button(last) or last
        text = "\n".join(each.text for each in self.messages if each.text)
        return last.model_copy(update={"text": text})

    def last_question(self) -> ChannelMessage | None:
        """The bot's last message, unless the customer wrote before it was said."""
        said = PlainSql().first(ChannelMessage, _LAST_OF_BOT, {"id": self.conversation.id})
        return said if said and said.number < self.stored[0].number else None

    def _as_button(self, message: Message) -> Message | None:
        channel, number = self.conversation.channel, number_in(message.text)
        if (
            not number
            or message.choice is not None
            or ADAPTERS[channel.kind].capabilities.is_polled
        ):
            return None
        asked = self.last_question()
        if not (asked and asked.choices and message.in_reply_to in (None, asked.question_id)):
            return None
        capabilities = adapter_of(channel).capabilities_for(self.conversation)
        if not (choice := numbered_choice(asked, number, capabilities)):
            return None
        pressed = {"choice": choice.value, "in_reply_to": asked.question_id or None}
        return message.model_copy(update=pressed | {"text": choice.label})


def waiting_in(conversation: Conversation) -> list[ChannelMessage]:
    return PlainSql().select(ChannelMessage, _WAITING, {"id": conversation.id})


def next_burst(conversation: Conversation, waiting: list[ChannelMessage]) -> Burst:
    """What is joined is stored first, so that a retry takes the same messages."""
    first, *later = waiting
    joined = list(takewhile(lambda each: each.joins_previous, later))
    if not joined and (joined := _joinable(waiting)[1:]) and _is_idle(conversation, first):
        with writing() as database:
            for each in joined:
                each.joins_previous = True
                database.update(each, "joins_previous")
    return Burst(conversation, [first, *(each for each in joined if each.joins_previous)])


def _joinable(waiting: list[ChannelMessage]) -> list[ChannelMessage]:
    room, kept = limits.MESSAGE_CHARS, []
    for stored in waiting if len(waiting) > 1 else []:
        message = _opened(stored)
        if (room := room - len(message.text) - 1) < 0 or not _is_small_talk(message):
            break
        kept.append(stored)
    return kept


def _is_small_talk(message: Message) -> bool:
    """Not a button, nor "agent" or "cancel", nor what might answer a question that is to come."""
    move = find_move(message.text)
    return (
        (message.choice, message.in_reply_to) == (None, None)
        and not (_LIKE_AN_ANSWER.search(message.text) or codes_in(message.text))
        and (move is None or move.name in _COURTESIES)
    )


def _is_idle(conversation: Conversation, first: ChannelMessage) -> bool:
    """Nothing is being asked, and no turn has begun with the first message alone."""
    thread = store.read(thread_key(conversation), first.external_id)
    if thread.repeat or thread.sealed_turn or thread.is_leased or thread.runs:
        return False
    memory = state_rows.state_of(thread, catalog_of(thread)).memory
    return not (memory.question_id or memory.awaits_secret or memory.late_pattern)


def _opened(stored: ChannelMessage) -> Message:
    return Message.model_validate(unseal(stored.sealed))

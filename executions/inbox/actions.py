"""What agents do to a conversation. Each checks the role, and changes it under its lock."""

import hashlib
from typing import Any

from executions.channels.handing_over import queue_dropping_questions
from executions.channels.masking import masked_for_agent
from executions.channels.messages import append, locked, say
from executions.inbox.queries import capabilities_of
from executions.models import OPEN, ChannelMessage, Conversation, Execution
from skills.actions.audit import record
from skills.roles import Ability, Actor
from skills.services.errors import (
    ConversationElsewhere,
    ConversationTaken,
    MessageIdReused,
    StaleRevision,
)

State, Sender = Conversation.State, ChannelMessage.Sender


def take(actor: Actor, conversation: Conversation, *, force: bool = False) -> Conversation:
    _admit(actor, conversation)
    with locked(conversation) as current:
        _assign(actor, current, force)
    return current


def reply(
    actor: Actor,
    conversation: Conversation,
    text: str,
    *,
    private: bool = False,
    message_id: str | None = None,
) -> ChannelMessage:
    """A reply takes the conversation, and a note does not. A repeat of either changes nothing."""
    _admit(actor, conversation)
    text = masked_for_agent(conversation, text)
    key = _idempotency_key(actor, message_id) if message_id else None
    fields = {"sender": Sender.AGENT, "agent": actor.name, "text": text, "external_id": key}
    with locked(conversation) as current:
        if key and (earlier := current.messages.filter(external_id=key).first()):
            if (earlier.text, earlier.private) != (text, private):
                raise MessageIdReused("This message_id was used for another message.")
            return earlier
        if private:
            return append(current, private=True, status=ChannelMessage.Status.SENT, **fields)
        _assign(actor, current, force=False)
        return say(current, **fields)


def release(actor: Actor, conversation: Conversation, *, seen: int | None = None) -> Conversation:
    """Give it back to the bot. `seen` is the number of the last message the caller has read."""
    return _leave(actor, conversation, State.BOT, "conversation.release", seen)


def close(actor: Actor, conversation: Conversation, *, seen: int | None = None) -> Conversation:
    return _leave(actor, conversation, State.CLOSED, "conversation.close", seen)


def _admit(actor: Actor, conversation: Conversation) -> None:
    actor.require(Ability.ANSWER)
    if capabilities_of(conversation).has_own_inbox:
        raise ConversationElsewhere("This conversation is answered in its channel's own inbox.")


def _assign(actor: Actor, conversation: Conversation, force: bool) -> None:
    """Make the `locked` conversation the actor's."""
    holder = conversation.agent if conversation.state == State.WITH_AGENT else None
    if holder == actor.name:
        return
    if holder and not force:
        raise ConversationTaken(f"{holder} has this conversation. Take it over to answer it.")
    if conversation.state in (State.BOT, State.CLOSED):  # an earlier hand-over's details are stale
        conversation.priority = conversation.team = conversation.reason = ""
        conversation.collected_data = _collected_so_far(conversation)
    conversation.state, conversation.agent = State.WITH_AGENT, actor.name
    if holder:
        record(actor, "conversation.take_over", conversation, conversation.specialist, agent=holder)
    else:
        queue_dropping_questions(conversation)
        record(actor, "conversation.take", conversation, conversation.specialist)


def _leave(
    actor: Actor,
    conversation: Conversation,
    state: Conversation.State,
    action: str,
    seen: int | None,
) -> Conversation:
    _admit(actor, conversation)
    with locked(conversation) as current:
        from_customer = current.messages.filter(sender=Sender.CUSTOMER)
        if seen is not None and from_customer.filter(number__gt=seen).exists():
            raise StaleRevision("The customer has just written. Read that first.")
        if current.state != state:
            if current.state in (State.BOT, State.WAITING):  # or else the take has done it
                queue_dropping_questions(current)
            current.state, current.agent, current.waiting_since = state, "", None
            record(actor, action, current, conversation.specialist)
    return current


def _collected_so_far(conversation: Conversation) -> dict[str, Any]:
    """By the flows that are under way, masked."""
    runs = Execution.across_organizations.filter(
        OPEN, thread__specialist=conversation.specialist_id, thread__name=conversation.thread
    )
    collected = runs.order_by("position").values_list("collected_data", flat=True)
    return {key: value for data in collected for key, value in data.items()}


def _idempotency_key(actor: Actor, message_id: str) -> str:
    """Apart from other agents' ids and the customer's, which share its column."""
    return hashlib.sha256(f"{actor.name}\0{message_id}".encode()).hexdigest()

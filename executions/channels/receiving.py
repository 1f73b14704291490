"""Stores what a channel has been told, so that it can be acknowledged at once."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby

from django.db import IntegrityError
from django.utils import timezone

from executions.channels import handing_over, health, receipts
from executions.channels.events import CustomerRenamed, Event, Incoming, Receipt, StateChanged
from executions.channels.messages import append, save
from executions.channels.taking import queue_turn
from executions.models import Channel, ChannelMessage, Conversation
from skills import metrics
from skills.encryption import seal
from skills.models.plain_sql import PlainSql
from skills.services import limits
from skills.services.errors import NotFound, Throttled
from skills.services.validation.cleaning import clean, clean_text

State = Conversation.State

_CUSTOMER_CHARS = 200  # which leaves room for the rest of a thread's name
_MEDIA_CHARS = 32
_IN_ONE_TRANSACTION = 50
_CLOCK_PRECISION = timedelta(seconds=1)

_OF_CUSTOMER = "channel_id = :channel AND customer = :customer"
_SO_FAR = """
    SELECT EXISTS (SELECT 1 FROM executions_channelmessage
                   WHERE conversation_id = :id AND external_id = :external_id) AS is_repeat,
           (SELECT COUNT(*) FROM executions_channelmessage
            WHERE conversation_id = :id AND status = 'received') AS waiting
"""
_OF_NEW_THREAD = """
    SELECT EXISTS (SELECT 1 FROM executions_conversation WHERE specialist_id = :specialist
                   AND thread = :thread AND customer <> :customer) AS is_taken,
           EXISTS (SELECT 1 FROM executions_erasure
                   WHERE fingerprint = :fingerprint AND created_at > :sent_at) AS is_erased
"""


def receive(channel: Channel, events: Iterable[Event]) -> None:
    """A message that has been received before changes nothing.

    If a conversation has too many messages waiting, all else is stored, and `Throttled` is raised.
    """
    inlet = _Inlet(channel)
    for are_messages, run in groupby(events, lambda event: isinstance(event, Incoming)):
        if are_messages:
            inlet.store([_storable(each) for each in run if isinstance(each, Incoming)])
        else:
            for event in run:
                inlet.note(event)
    if inlet.full:
        raise Throttled("Too many of this customer's messages wait for a reply.", retry_after=5)


def thread_name(channel: Channel, customer: str) -> str:
    return f"{channel.kind}:{channel.id.hex[:8]}:{customer}"


@dataclass
class _Inlet:
    channel: Channel
    first_states: dict[str, State] = field(default_factory=dict)  # of customers not known yet
    full: set[str] = field(default_factory=set)  # the customers whose messages were refused

    def note(self, event: Event) -> None:
        match event:
            case Receipt():
                receipts.apply(self.channel, event)
            case StateChanged() if conversation := self._find(event.customer):
                if event.state != conversation.state and not _is_repeat(conversation, event):
                    handing_over.follow(conversation, event.state)
            case StateChanged():
                self.first_states[_customer(event.customer)] = event.state
            case CustomerRenamed():
                self._rename(event)

    def store(self, messages: list[Incoming]) -> None:
        if not self.channel.enabled:
            raise NotFound("This channel is turned off.")
        now = timezone.now()
        # By customer first, so that two webhooks lock their conversations in the same order.
        messages.sort(key=lambda each: (each.customer, each.sent_at or now))
        for start in range(0, len(messages), _IN_ONE_TRANSACTION):
            try:
                with PlainSql().transaction():
                    batch = messages[start : start + _IN_ONE_TRANSACTION]
                    outcomes = [self._add(each, min(each.sent_at or now, now)) for each in batch]
                    health.note_now_and_then(self.channel, "last_received_at")
            except IntegrityError:
                raise NotFound("This channel has been deleted.") from None
            for outcome in outcomes:
                metrics.count_channel_message(outcome)

    def _add(self, incoming: Incoming, sent_at: datetime) -> metrics.ChannelOutcome:
        customer = incoming.customer
        conversation = self._find(customer, "{for_update}") or self._open(customer, sent_at)
        if conversation is None:
            return "repeated"
        [so_far] = PlainSql().run(
            _SO_FAR, {"id": conversation.id, "external_id": incoming.message_id}
        )
        if so_far["is_repeat"]:
            return "repeated"
        if so_far["waiting"] >= limits.WAITING_MESSAGES or customer in self.full:
            self.full.add(customer)
            return "refused"
        if sent_at >= (conversation.customer_wrote_at or sent_at):
            conversation.customer_wrote_at = sent_at
            if incoming.address:
                conversation.sealed_address = seal(incoming.address)
        sent = clean(incoming.message.model_dump(exclude_defaults=True), spell_large=True)
        append(
            conversation,
            sender=ChannelMessage.Sender.CUSTOMER,
            status=ChannelMessage.Status.RECEIVED,
            external_id=incoming.message_id,
            sealed=seal(sent | {"text": sent["text"][: limits.MESSAGE_CHARS]}),
            media=incoming.media,
        )
        queue_turn(conversation)
        save(conversation)
        return "received"

    def _find(self, customer: str, locking: str = "") -> Conversation | None:
        values = {"channel": self.channel.id, "customer": _customer(customer)}
        return PlainSql().first(Conversation, f"{_OF_CUSTOMER} {locking}", values)

    def _open(self, customer: str, sent_at: datetime) -> Conversation | None:
        """None for a late repeat of a message from before the customer was erased."""
        channel, now = self.channel, timezone.now()
        conversation = Conversation(
            organization_id=channel.organization_id,
            specialist_id=channel.specialist_id,
            channel_id=channel.id,
            customer=customer,
            thread=thread_name(channel, customer),
            state=self.first_states.get(customer, State.BOT),
            created_at=now,
            updated_at=now,
        )
        values = {
            "specialist": channel.specialist_id,
            "thread": conversation.thread,
            "customer": customer,
            "fingerprint": handing_over.thread_key(conversation).fingerprints[0],
            "sent_at": sent_at + _CLOCK_PRECISION,
        }
        [thread] = PlainSql().run(_OF_NEW_THREAD, values)
        if thread["is_erased"]:
            return None
        if thread["is_taken"]:  # by a customer who has since been renamed
            conversation.thread += f":{conversation.id.hex[:8]}"
        PlainSql().insert(conversation, "ON CONFLICT DO NOTHING")
        return self._find(customer, "{for_update}")

    def _rename(self, event: CustomerRenamed) -> None:
        """The thread keeps its name. A customer who has written under the new id stays there."""
        with PlainSql().transaction():
            conversation = self._find(event.previous, "{for_update}")
            if conversation:
                if not self._find(event.customer):
                    conversation.customer = _customer(event.customer)
                conversation.sealed_address = ""  # the old number may be someone else's now
                save(conversation)


def _is_repeat(conversation: Conversation, event: StateChanged) -> bool:
    told_by = _fitted(event.message_id, limits.MESSAGE_ID_CHARS)
    return bool(told_by) and conversation.messages.filter(external_id=told_by).exists()


def _storable(incoming: Incoming) -> Incoming:
    return replace(
        incoming,
        customer=_customer(incoming.customer),
        message_id=_fitted(incoming.message_id, limits.MESSAGE_ID_CHARS),
        media=clean_text(incoming.media)[:_MEDIA_CHARS],
    )


def _customer(id_: str) -> str:
    return _fitted(id_, _CUSTOMER_CHARS)


def _fitted(id_: str, most_chars: int) -> str:
    """Cutting or cleaning an id could make two the same."""
    if len(id_) <= most_chars and clean_text(id_) == id_:
        return id_
    return hashlib.sha256(id_.encode(errors="surrogatepass")).hexdigest()

"""Channels, and what is said on them."""

from typing import Any

from django.db import models

from skills.encryption import unseal
from skills.models import Specialist
from skills.models.fields import JSONTextField
from skills.models.tenancy import TenantModel
from skills.services import limits


class Channel(TenantModel):
    """Connects customers to a specialist, with no host in between."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16)
    name = models.CharField(max_length=limits.NAME_CHARS)
    enabled = models.BooleanField(default=True)
    config = JSONTextField(default=dict)  # without its secrets
    sealed_secrets = models.TextField(blank=True, editable=False)
    last_received_at = models.DateTimeField(null=True, blank=True)
    last_delivered_at = models.DateTimeField(null=True, blank=True)
    last_error = models.TextField(blank=True)  # never quotes a customer or a secret
    last_error_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def secrets(self) -> dict[str, str]:
        return dict(unseal(self.sealed_secrets)) if self.sealed_secrets else {}

    @property
    def path(self) -> str:
        return f"/{'chat' if self.kind == 'web' else 'hooks'}/{self.id}/"


class Conversation(TenantModel):
    """One customer on one channel, and who is answering them."""

    class State(models.TextChoices):
        BOT = "bot"
        WAITING = "waiting"
        WITH_AGENT = "with_agent"
        CLOSED = "closed"

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="+", db_index=False)
    customer = models.CharField(max_length=limits.THREAD_NAME_CHARS)  # the channel's own id
    thread = models.CharField(max_length=limits.THREAD_NAME_CHARS)  # the name that its turns have
    sealed_address = models.TextField(blank=True)  # what else the channel needs to reply
    language = models.CharField(max_length=35, blank=True)  # of its last turn
    state = models.CharField(max_length=16, choices=State, default=State.BOT)
    # Of the last hand-over.
    priority = models.CharField(max_length=16, blank=True)
    team = models.CharField(max_length=limits.NAME_CHARS, blank=True)
    reason = models.TextField(blank=True)
    collected_data = JSONTextField(default=dict)  # masked
    waiting_since = models.DateTimeField(null=True, blank=True)
    away_until = models.DateTimeField(null=True, blank=True)  # as the customer has been told
    owes_hand_over = models.BooleanField(default=False)  # to the channel's own inbox
    agent = models.CharField(max_length=255, blank=True)  # an actor's name
    last_number = models.BigIntegerField(default=0)  # of its messages
    customer_wrote_at = models.DateTimeField(null=True, blank=True)  # on the channel's clock
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["channel", "customer"], name="one_conversation_per_customer"
            )
        ]
        indexes = [
            models.Index(fields=["organization", "-updated_at"]),
            models.Index(fields=["organization", "state", "-updated_at"]),
            models.Index(fields=["specialist", "thread"]),
            models.Index(
                fields=["id"], condition=models.Q(owes_hand_over=True), name="hand_overs_owed"
            ),
        ]

    def __str__(self) -> str:
        return f"conversation {self.id}"

    @property
    def address(self) -> dict[str, Any]:
        return dict(unseal(self.sealed_address)) if self.sealed_address else {}


class ChannelMessage(TenantModel):
    class Sender(models.TextChoices):
        CUSTOMER = "customer"
        BOT = "bot"
        AGENT = "agent"

    class Status(models.TextChoices):
        RECEIVED = "received"  # a customer's, which waits for its turn
        TAKEN = "taken"
        PENDING = "pending"  # ours, which waits to be sent
        SENT = "sent"
        DELIVERED = "delivered"
        FAILED = "failed"

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    # Given under the conversation's lock, so a reader that has seen one has seen all before it.
    number = models.BigIntegerField()
    sender = models.CharField(max_length=16, choices=Sender)
    agent = models.CharField(max_length=255, blank=True)
    private = models.BooleanField(default=False)  # a note, which the customer never gets
    status = models.CharField(max_length=16, choices=Status)
    external_id = models.CharField(  # noqa: DJ001 (nulls never collide in a unique index)
        max_length=limits.MESSAGE_ID_CHARS, null=True, blank=True
    )
    # All that a customer sent, until its turn has shown what is secret. Then `text` is set, masked.
    sealed = models.TextField(blank=True)
    joins_previous = models.BooleanField(default=False)  # the two get one turn
    text = models.TextField(blank=True)
    markdown = models.TextField(blank=True)  # if `text` repeats a customer's marks: those escaped
    media = models.CharField(max_length=32, blank=True)  # its type; the file itself is not kept
    choices = JSONTextField(default=list)
    question_id = models.CharField(max_length=limits.MESSAGE_ID_CHARS, blank=True)
    sources = JSONTextField(default=list)
    language = models.CharField(max_length=35, blank=True)
    turn_id = models.UUIDField(null=True, blank=True)  # that took it, or that said it
    can_be_rated = models.BooleanField(default=False)  # it ends a flow, or is an answer
    helpful = models.BooleanField(null=True, blank=True)
    error = models.TextField(blank=True)  # why it could not be delivered
    attempts = models.PositiveIntegerField(default=0)  # to send it that have failed
    retry_at = models.DateTimeField(null=True, blank=True)
    parts_sent = models.PositiveIntegerField(default=0)  # of one that is too long for its channel
    was_returned = models.BooleanField(default=False)  # the channel took it, and then failed
    created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "number"], name="one_message_per_number"
            ),
            models.UniqueConstraint(
                fields=["conversation", "external_id"], name="one_message_per_external_id"
            ),
        ]
        indexes = [
            models.Index(
                fields=["conversation", "number"],
                condition=models.Q(status=status),
                name=f"{status}_messages",
            )
            for status in ("received", "pending")
        ]

    def __str__(self) -> str:
        return f"message {self.id}"

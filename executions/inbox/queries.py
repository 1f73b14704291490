"""Which conversations the inbox lists, and in what order."""

from datetime import timedelta
from typing import Any, get_args
from uuid import UUID

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from executions.channels.adapter import Capabilities
from executions.channels.kinds import ADAPTERS
from executions.models import ChannelMessage, Conversation, Turn
from skills.roles import Actor
from skills.services.definition import Priority

State, Sender = Conversation.State, ChannelMessage.Sender

_SINCE = Coalesce("waiting_since", "created_at")
# Each step of priority counts as a century of waiting, so that one key orders and pages the queue.
PLACE_IN_QUEUE = Case(
    *(
        When(priority=priority, then=_SINCE - timedelta(days=36_500 * rank))
        for rank, priority in enumerate(get_args(Priority))
    ),
    default=_SINCE - timedelta(days=36_500),  # as MEDIUM
)


def capabilities_of(conversation: Conversation) -> Capabilities:
    return ADAPTERS[conversation.channel.kind].capabilities


def conversations_of(organization_id: UUID) -> QuerySet[Conversation]:
    rows = Conversation.objects.of(organization_id).select_related("channel", "specialist")
    return rows.defer("specialist__stored_settings")


def answered_here(organization_id: UUID) -> QuerySet[Conversation]:
    elsewhere = [kind for kind, adapter in ADAPTERS.items() if adapter.capabilities.has_own_inbox]
    return conversations_of(organization_id).exclude(channel__kind__in=elsewhere)


def folders(actor: Actor) -> dict[str, QuerySet[Conversation]]:
    rows = answered_here(actor.organization_id).order_by("-updated_at", "id")
    taken = rows.filter(state=State.WITH_AGENT)
    return {
        "waiting": rows.filter(state=State.WAITING).order_by(PLACE_IN_QUEUE, "id"),
        "mine": taken.filter(agent=actor.name),
        "others": taken.exclude(agent=actor.name),
        "bot": rows.filter(state=State.BOT),
        "closed": rows.filter(state=State.CLOSED),
    }


def count_waiting_for(actor: Actor) -> int:
    """Customers in the queue, and the actor's own who wrote last."""
    rows = answered_here(actor.organization_id).filter(state__in=[State.WAITING, State.WITH_AGENT])
    unanswered = Q(agent=actor.name, last_sender=Sender.CUSTOMER)
    rows = rows.alias(last_sender=of_last_message(actor.organization_id, "sender"))
    return rows.filter(Q(state=State.WAITING) | unanswered).count()


def last_request(organization_id: UUID) -> Subquery:
    """An annotation for conversations. Its masked `context` is what the channel knows of them."""
    turns = Turn.objects.of(organization_id).filter(
        thread__specialist=OuterRef("specialist"), thread__name=OuterRef("thread")
    )
    return Subquery(turns.order_by("-number").values("request")[:1])


def of_last_message(organization_id: UUID, field: str, **matching: Any) -> Subquery:
    """An annotation for conversations. Notes do not count."""
    messages = ChannelMessage.objects.of(organization_id).filter(
        conversation=OuterRef("pk"), private=False, **matching
    )
    return Subquery(messages.order_by("-number").values(field)[:1])

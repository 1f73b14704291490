"""Deleting what was said on a specialist's channels before a cutoff."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from executions.models import ChannelMessage, Conversation
from skills.models import Specialist
from skills.models.batches import batches, delete

_MESSAGES = ChannelMessage.across_organizations
_HAND_OVER_IS_PAST = (Conversation.State.BOT, Conversation.State.CLOSED)


def delete_messages(specialist: Specialist, cutoff: datetime) -> int:
    old = _MESSAGES.filter(created_at__lt=cutoff)
    conversations = _begun_before(specialist, cutoff)
    with_old = conversations.filter(Exists(old.filter(conversation=OuterRef("pk"))))
    count = 0
    for ids in batches(with_old, "thread"):
        past = conversations.filter(pk__in=ids, state__in=_HAND_OVER_IS_PAST)
        past.update(reason="", collected_data={})
        for message_ids in batches(old.filter(conversation__in=ids), "conversation_id"):
            count += delete(old.filter(pk__in=message_ids))
    return count


def delete_conversations(specialist: Specialist, cutoff: datetime) -> int:
    """A message that gets in first moves `updated_at`; one that comes second starts anew."""
    empty = _begun_before(specialist, cutoff).filter(
        ~Exists(_MESSAGES.filter(conversation=OuterRef("pk"))), updated_at__lt=cutoff
    )
    return sum(delete(empty.filter(pk__in=ids)) for ids in batches(empty, "thread"))


def _begun_before(specialist: Specialist, cutoff: datetime) -> QuerySet[Conversation]:
    return Conversation.across_organizations.filter(specialist=specialist, created_at__lt=cutoff)

"""Nobody is left with an agent who can no longer answer: their conversations rejoin the queue.

These are signals because members and keys belong to `skills`, which cannot import this app.
"""

from typing import Any

from django.db.models import Value
from django.db.models.functions import Coalesce
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver
from django.utils import timezone

from executions.models import Conversation
from skills.models import ApiKey, Membership
from skills.roles import Ability, Actor


@receiver(pre_delete, sender=Membership)
def member_removed(instance: Membership, **signal: Any) -> None:
    _requeue(instance.actor)


@receiver(post_save, sender=Membership)
def role_changed(instance: Membership, created: bool, **signal: Any) -> None:
    if not created and not instance.actor.can(Ability.ANSWER):
        _requeue(instance.actor)


@receiver(post_save, sender=ApiKey)
def key_revoked(instance: ApiKey, **signal: Any) -> None:
    if instance.revoked_at:
        _requeue(Actor.key(instance.organization_id, str(instance), instance.role))


def requeue_from_expired_keys() -> None:
    """No signal tells of an expiry. A key that has taken over the name keeps the conversations."""
    keys = ApiKey.across_organizations.filter(revoked_at=None)
    now = timezone.now()
    for key in keys.filter(expires_at__lte=now):
        namesakes = keys.filter(organization_id=key.organization_id, name=key.name)
        if not (key.name and namesakes.exclude(expires_at__lte=now).exists()):
            _requeue(Actor.key(key.organization_id, str(key), key.role))


def _requeue(actor: Actor) -> None:
    """Those that were handed over get their old place back."""
    now, conversations = timezone.now(), Conversation.objects.of(actor.organization_id)
    conversations.filter(state=Conversation.State.WITH_AGENT, agent=actor.name).update(
        state=Conversation.State.WAITING,
        agent="",
        waiting_since=Coalesce("waiting_since", Value(now)),
        updated_at=now,
    )

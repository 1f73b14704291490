"""A lock-out goes into the audit log of each of the user's organizations."""

from typing import Any

from axes.signals import user_locked_out
from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from skills.actions.audit import record
from skills.models import AuditEntry, Membership
from skills.roles import Actor

_ACTIONS = {"password": "member.lock_out", "code": "member.lock_out_codes"}


@receiver(user_locked_out)
def record_lockout(username: str, kind: str = "password", **signal: Any) -> None:
    """Once for each lock-out, though every attempt during it is signalled."""
    if (action := _ACTIONS.get(kind)) is None:
        return
    for membership in Membership.across_organizations.filter(user__username=username):
        entries = AuditEntry.objects.of(membership.organization_id).filter(subject_id=membership.pk)
        recent = entries.filter(created_at__gt=timezone.now() - settings.AXES_COOLOFF_TIME)
        if not recent.filter(action=action).exists():
            engine = Actor(membership.organization_id, "Skill Engine", frozenset())
            record(engine, action, membership)

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from skills.models import AuditEntry, Organization, Specialist
from skills.models.tenancy import TenantModel
from skills.roles import Actor

_SITTING = timedelta(minutes=10)
_BATCH = 200


def record(
    actor: Actor,
    action: str,
    subject: TenantModel | Organization,
    specialist: Specialist | None = None,
    **details: object,
) -> None:
    entry(actor, action, subject, specialist, **details).save()


def record_all(entries: Iterable[AuditEntry]) -> None:
    AuditEntry.across_organizations.bulk_create(entries, _BATCH)


def entry(
    actor: Actor,
    action: str,
    subject: TenantModel | Organization,
    specialist: Specialist | None = None,
    **details: object,
) -> AuditEntry:
    """Unsaved. Members can read the log, so `details` never holds a secret."""
    return AuditEntry(
        organization_id=actor.organization_id,
        actor=actor.name,
        key_prefix=actor.key_prefix,
        action=action,
        subject=str(subject),
        subject_id=subject.pk,
        specialist=specialist.slug if specialist else "",
        details=details,
    )


def record_repeated(
    actor: Actor,
    action: str,
    subject: TenantModel,
    specialist: Specialist | None = None,
    **details: object,
) -> None:
    """One entry for a run of the same write, counted in `times`. The caller holds a lock."""
    entries = AuditEntry.objects.of(actor.organization_id).filter(subject_id=subject.pk)
    recent = entries.filter(created_at__gt=timezone.now() - _SITTING)
    last = recent.order_by("created_at").last()
    if last and (last.actor, last.action) == (actor.name, action) and "times" in last.details:
        last.details = {**details, "times": last.details["times"] + 1}
        last.save(update_fields=["details"])
    else:
        record(actor, action, subject, specialist, **details, times=1)


def record_export(actor: Actor, specialist: Specialist, format_: str) -> None:
    record(actor, "specialist.export", specialist, specialist, format=format_)


def follow_slug(specialist: Specialist, old_slug: str) -> None:
    """A specialist keeps its entries when its slug changes."""
    if old_slug != specialist.slug:
        entries = AuditEntry.objects.of(specialist.organization_id)
        entries.filter(specialist=old_slug).update(specialist=specialist.slug)

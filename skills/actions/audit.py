from skills.models import AuditEntry, Organization, Specialist
from skills.models.tenancy import TenantModel
from skills.roles import Actor


def record(
    actor: Actor,
    action: str,
    subject: TenantModel | Organization,
    specialist: Specialist | None = None,
    **details: object,
) -> None:
    """Members can read the log, so `details` never holds a secret."""
    AuditEntry(
        organization_id=actor.organization_id,
        actor=actor.name,
        action=action,
        subject=str(subject),
        subject_id=subject.pk,
        specialist=specialist.slug if specialist else "",
        details=details,
    ).save()

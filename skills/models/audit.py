from django.db import models

from skills.models.fields import JSONTextField
from skills.models.tenancy import TenantModel


class AuditEntry(TenantModel):
    """One act. It names its subject instead of pointing at it, so that it outlives it."""

    actor = models.CharField(max_length=255)
    key_prefix = models.CharField(max_length=16, blank=True, db_default="")  # if a key acted
    action = models.CharField(max_length=64)  # such as "skill.publish"
    subject = models.CharField(max_length=255)
    subject_id = models.UUIDField(db_index=True)
    specialist = models.CharField(max_length=64, blank=True)  # its current slug, if it has one
    details = JSONTextField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "audit log"
        indexes = [
            models.Index(fields=["organization", "-created_at"]),
            models.Index(fields=["organization", "subject_id", "-created_at"]),
            models.Index(
                fields=["organization", "subject_id", "-created_at"],
                condition=~models.Q(action="skill.save_draft"),
                name="entries_but_draft_saves",
            ),
            models.Index(fields=["organization", "specialist", "-created_at"]),
            models.Index(fields=["organization", "action", "-created_at"]),
        ]

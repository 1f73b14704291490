from copy import copy

from django.db import models

from skills.models.fields import JSONTextField
from skills.models.skill import Skill, Version
from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel


class Review(TenantModel):
    """A draft, frozen for someone else to approve."""

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        SUPERSEDED = "superseded"  # by a later review of its skill
        STALE = "stale"  # what it was to replace is no longer published

    specialist = models.ForeignKey(
        Specialist, models.CASCADE, related_name="reviews", db_index=False
    )
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="reviews")
    revision = models.PositiveIntegerField()  # of the draft
    definition = JSONTextField()  # expanded, so that no later setting changes its meaning
    replaces = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    note = models.TextField(blank=True)
    requested_by = models.CharField(max_length=255)
    person = models.CharField(max_length=255)  # as `Actor.person`
    created_at = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    closed_by = models.CharField(max_length=255, blank=True)
    closing_note = models.TextField(blank=True)
    closed_at = models.DateTimeField(null=True)
    published = models.ForeignKey(Version, models.CASCADE, null=True, related_name="approvals")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["skill"], condition=models.Q(status="pending"), name="one_pending_review"
            )
        ]
        indexes = [models.Index(fields=["specialist", "status"])]

    def __str__(self) -> str:
        return f"review of {self.skill}"

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def frozen_skill(self) -> Skill:
        """Its skill with the frozen draft, for checks and trials. Saving it would lose edits."""
        skill = copy(self.skill)
        skill.draft = self.definition
        return skill

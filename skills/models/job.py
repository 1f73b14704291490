from django.db import models

from skills.models.fields import JSONTextField
from skills.models.specialist import Specialist


class Job(models.Model):
    """Background work that has not succeeded yet. A job that succeeds is deleted."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        GIVEN_UP = "given_up"

    kind = models.CharField(max_length=64)
    # A job without a specialist concerns the whole installation, and no organization sees it.
    specialist = models.ForeignKey(Specialist, models.CASCADE, null=True, related_name="jobs")
    arguments = JSONTextField(default=dict)
    # Jobs that share a key run one at a time, in the order of their ids.
    key = models.CharField(max_length=255, blank=True)
    is_scheduled = models.BooleanField(default=False)  # the next round of a recurring kind
    status = models.CharField(max_length=16, choices=Status, default=Status.WAITING)
    # When it may next start. For a running job, that is the end of its lease.
    due_at = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.CharField(max_length=255, blank=True)  # never quotes the job's input
    failed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"], condition=models.Q(is_scheduled=True), name="one_round_per_kind"
            )
        ]
        indexes = [models.Index(fields=["due_at"]), models.Index(fields=["key", "id"])]

    def __str__(self) -> str:
        return f"job {self.pk} ({self.kind})"

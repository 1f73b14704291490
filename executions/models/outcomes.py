"""What the home page reads in place of history. None of it holds a customer's words or name."""

from django.db import models

from executions.models.history import Thread
from skills.models import Specialist
from skills.models.fields import JSONTextField
from skills.models.tenancy import TenantModel


class Episode(TenantModel):
    """One spell of talk on a thread, which pages call a conversation, and how it ended."""

    class Outcome(models.TextChoices):
        RESOLVED = "resolved", "Resolved"
        ANSWERED = "answered", "Answered, not confirmed"
        LEFT = "left", "Left midway"
        UNHELPED = "unhelped", "Not helped"
        HANDED_OVER = "handed_over", "Handed over"

    class Reason(models.TextChoices):
        ASKED = "asked", "The customer asked for a person"
        STEP = "step", "A flow’s own hand-over step"
        RULE = "rule", "An escalation rule"
        ATTEMPTS = "attempts", "Answers were not understood"
        TOOL = "tool", "A tool failed"
        MODEL = "model", "The language model gave up"
        FAULT = "fault", "The bot could not go on"
        HOST = "host", "Your backend handed over"
        AGENT = "agent", "An agent stepped in"

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    # Null from the thread's erasure until the episode has been taken out of its tally.
    thread = models.ForeignKey(Thread, models.SET_NULL, null=True, related_name="+", db_index=False)
    first_number = models.BigIntegerField()  # of its turns
    last_number = models.BigIntegerField()
    started_at = models.DateTimeField()
    last_at = models.DateTimeField()
    day = models.DateField()  # on which it began, in the specialist's time zone
    is_open = models.BooleanField(default=False)
    outcome = models.CharField(max_length=16, choices=Outcome)  # so far, if it is open
    reason = models.CharField(max_length=16, choices=Reason, blank=True)  # of its first hand-over
    skill_id = models.UUIDField(null=True, blank=True)  # that it ended in, or was handed over from
    is_lost = models.BooleanField(default=False)
    is_waiting = models.BooleanField(default=False)  # it reached the inbox, and has had no reply
    wait_seconds = models.PositiveIntegerField(null=True, blank=True)
    helpful = models.PositiveIntegerField(default=0)  # ratings
    unhelpful = models.PositiveIntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)
    uses = JSONTextField(default=dict)  # how many of its turns each skill took, by its id

    class Meta:
        indexes = [
            models.Index(fields=["specialist", "-started_at"]),
            models.Index(fields=["thread", "last_number"]),
            models.Index(
                fields=["specialist", "last_at"],
                condition=models.Q(is_open=True),
                name="open_episodes",
            ),
            models.Index(
                fields=["specialist"], condition=models.Q(thread=None), name="erased_episodes"
            ),
        ]


class Tally(TenantModel):
    """The sums of a day's episodes. It stays when retention deletes them."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    counts = JSONTextField(default=dict)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [
            models.UniqueConstraint(fields=["specialist", "day"], name="one_tally_per_day")
        ]


class CountingCursor(TenantModel):
    """How far a specialist's history has been counted."""

    specialist = models.OneToOneField(Specialist, models.CASCADE, related_name="counting_cursor")
    token = models.BigIntegerField(default=0)  # raised by every write, as a thread's is
    counted_until = models.DateTimeField()
    # Rows after this time are looked at again, since some may have been committed late.
    checked_until = models.DateTimeField()


class Recount(models.Model):
    """A turn that the cursor may have passed: it was rated, or stored long after it began."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+")
    turn_id = models.UUIDField()

    def __str__(self) -> str:
        return f"recount {self.pk}"

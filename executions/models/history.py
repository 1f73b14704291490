"""What customers did. Turns write these tables through `store`, and `privacy` empties them."""

from django.db import models

from skills.models import Skill, Specialist, Version
from skills.models.fields import JSONTextField
from skills.models.meaning import Vector
from skills.models.tenancy import TenantModel
from skills.services import limits

# Runs in progress or paused. With no parameter in it, SQLite can match it to a partial index.
OPEN = models.Q(completed_at__isnull=True)


class Thread(TenantModel):
    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=limits.THREAD_NAME_CHARS)
    # Raised by every write. A turn commits only if it is still the one that the turn read.
    token = models.BigIntegerField(default=0)
    language = models.CharField(max_length=35, blank=True)
    memory = JSONTextField(default=dict)  # what the last turn left for the next
    # While a tool or a model is being called: the unfinished turn, sealed, if it has decided
    # anything yet, and when its lease ends, in seconds since 1970 on the database's clock.
    sealed_turn = models.TextField(blank=True)
    lease_until = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["specialist", "name"], name="one_thread_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class Waiter(models.Model):
    """A request that waits for a thread. Its id is its place in the line, on every worker."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    until = models.FloatField()  # when it gives up, on the same clock as a lease

    def __str__(self) -> str:
        return f"ticket {self.pk}"


class Erasure(models.Model):
    """Tells the requests that were under way on a thread that it has been erased. Short-lived."""

    fingerprint = models.CharField(max_length=16)  # of the thread's address
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["fingerprint", "id"])]

    def __str__(self) -> str:
        return f"erasure {self.pk}"


class SentCall(models.Model):
    """A host's call of a tool that must not be sent twice. Short-lived."""

    fingerprint = models.CharField(max_length=16, unique=True)  # of its tool, id and arguments
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"call {self.fingerprint}"


class Execution(TenantModel):
    class Status(models.TextChoices):
        IN_PROGRESS = "in_progress"
        PAUSED = "paused"
        COMPLETED = "completed"
        ABANDONED = "abandoned"
        FAILED = "failed"

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="executions")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+", db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", db_index=False)
    status = models.CharField(max_length=16, choices=Status)
    position = models.PositiveSmallIntegerField(db_default=0)  # in the stack, from the bottom
    end_reason = models.CharField(max_length=32, blank=True)
    failed_reason = models.TextField(blank=True)
    current_step_id = models.CharField(max_length=limits.SLUG_CHARS, blank=True)
    collected_data = JSONTextField(default=dict)
    state = JSONTextField(default=dict)  # what else the engine needs to resume the run
    sealed = models.TextField(blank=True)  # sensitive answers, until the run is over
    started_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    completed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["thread"],
                condition=models.Q(status="in_progress"),
                name="one_run_in_progress_per_thread",
            )
        ]
        indexes = [
            models.Index(fields=["organization", "-started_at"]),
            models.Index(fields=["organization", "status", "-started_at"]),
            models.Index(fields=["specialist", "-started_at"]),
            models.Index(fields=["skill", "-started_at"]),
            models.Index(fields=["version", "-started_at"]),
            models.Index(fields=["specialist", "version"], condition=OPEN, name="open_runs"),
            models.Index(fields=["thread"], condition=OPEN, name="open_runs_of_a_thread"),
        ]

    def __str__(self) -> str:
        return f"run {self.id}"

    @property
    def turns(self) -> models.QuerySet["Turn"]:
        """All that touched it."""
        others = Turn.other_executions.through.objects.filter(execution=self).values("turn")
        touched = models.Q(execution=self) | models.Q(pk__in=others)
        return self.thread.turns.filter(touched).order_by("number")


class Turn(TenantModel):
    class Action(models.TextChoices):
        ASK = "ask"
        END = "end"
        TRANSFER = "transfer"
        GENERATE = "generate"
        REPLY = "reply"

    class Routing(models.TextChoices):
        """Of a message that was matched on its own, and not as an answer inside a flow."""

        MATCHED = "matched"
        MISSED = "missed"
        ASKED = "asked"  # the customer was asked which skill they meant
        ARTICLE = "article"  # no skill matched, but an article did

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="turns", db_index=False)
    number = models.BigIntegerField()  # rises within a thread, whatever the machines' clocks say
    message_id = models.CharField(  # noqa: DJ001 (nulls never collide in a unique index)
        max_length=limits.MESSAGE_ID_CHARS, null=True, blank=True
    )
    text = models.TextField(blank=True)
    # Stands in for a text that is not stored as it came, so that a reused message id is noticed.
    checksum = models.CharField(max_length=16, blank=True)
    # The same for a pressed button or a start's data. Blank in the turns that 0.1.0 stored.
    details_checksum = models.CharField(max_length=16, blank=True, db_default="")
    request = JSONTextField(default=dict)  # what came with the text: context, classification, …
    generation = models.BigIntegerField()  # the specialist's, when the turn was decided
    guidance_was_on = models.BooleanField()
    routing = models.CharField(max_length=8, choices=Routing, blank=True)
    action = models.CharField(max_length=16, choices=Action)
    abstain = models.BooleanField()
    # The flow that ran, or else the best guidance rendered, or the skill whose rule fired.
    skill = models.ForeignKey(
        Skill, models.CASCADE, null=True, blank=True, related_name="+", db_index=False
    )
    source_refs = models.TextField(blank=True)  # separated by spaces
    source_ids = models.TextField(blank=True, db_default="")  # of its articles, likewise
    execution = models.ForeignKey(
        Execution, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # The runs that it touched besides `execution`, which spoke last.
    other_executions = models.ManyToManyField(Execution, blank=True, related_name="+")
    response = JSONTextField()  # as the host got it, and gets it again for a repeat
    trace = JSONTextField(default=list)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["thread", "message_id"], name="one_turn_per_message")
        ]
        indexes = [
            models.Index(fields=["organization", "-created_at"]),
            models.Index(fields=["specialist", "-created_at"]),
            models.Index(fields=["skill", "-created_at"]),
            models.Index(
                fields=["specialist", "-created_at"],
                condition=~models.Q(routing=""),
                name="routed_turns",
            ),
            models.Index(
                fields=["specialist", "-created_at"],
                condition=models.Q(routing="missed"),
                name="missed_turns",
            ),
            models.Index(
                fields=["specialist", "-created_at"],
                condition=models.Q(routing="asked"),
                name="asked_turns",
            ),
            models.Index(
                fields=["specialist", "-created_at"],
                condition=~models.Q(source_ids=""),
                name="turns_with_sources",
            ),
            models.Index(fields=["thread", "number"]),
        ]


class MessageVector(Vector):
    """A message as the model reads it. Any turn with that text uses it; it goes with its own."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["specialist", "digest", "encoder"], name="one_vector_per_message"
            )
        ]


class Dismissal(TenantModel):
    """A missed message that an operator has decided needs no skill."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)  # of its normalised text

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["specialist", "digest"], name="one_dismissal_per_text")
        ]

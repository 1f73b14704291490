"""What a transcript shows besides turns: ended runs, and what people said on a channel."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from executions.models import ChannelMessage, Execution, Thread
from skills.models import AuditEntry


@dataclass(frozen=True)
class EndedRun:
    run: Execution
    moment: datetime
    abandoned_by: str  # empty unless an operator did it


def ended_runs(runs: QuerySet[Execution], most: int) -> list[EndedRun]:
    """Those that no message ended."""
    stopped = runs.filter(end_reason__in=("stopped", "expired")).order_by("completed_at")
    found = list(
        stopped.defer("collected_data", "state", "sealed").prefetch_related("skill")[:most]
    )
    entries = AuditEntry.across_organizations.filter(
        subject_id__in=[run.pk for run in found], action="run.abandon"
    )
    actors = dict(entries.values_list("subject_id", "actor"))
    return [
        EndedRun(run, run.completed_at or run.updated_at, actors.get(run.pk, "")) for run in found
    ]


def channel_messages(thread: Thread, *, with_notes: bool) -> QuerySet[ChannelMessage]:
    """Without those whose secrets are not masked yet. Notes are for people who use the inbox."""
    messages = ChannelMessage.across_organizations.filter(
        conversation__specialist=thread.specialist_id, conversation__thread=thread.name
    )
    messages = messages.exclude(status=ChannelMessage.Status.RECEIVED).defer("sealed")
    if not with_notes:
        messages = messages.exclude(sender=ChannelMessage.Sender.AGENT, private=True)
    return messages.order_by("created_at", "number")

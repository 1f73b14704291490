"""How far a version's latest runs got, and which answers its questions turned down."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from executions.insights.traces import Trace, events_by_run
from executions.models import Execution, Turn
from skills.models import Version
from skills.services.definition import QuestionStep
from skills.services.text.masking import MASK
from skills.services.text.normalising import bare, trim

RUNS = 2_000
_REJECTIONS = 10 * RUNS
_ANSWERS_PER_QUESTION = 10


@dataclass(frozen=True)
class RejectedAnswer:
    text: str  # its most common spelling
    count: int


@dataclass
class Stage:
    reached: int = 0  # runs, however often each came by
    waiting: int = 0
    endings: Counter[str] = field(default_factory=Counter)  # by end reason
    rejected: list[RejectedAnswer] = field(default_factory=list)


@dataclass(frozen=True)
class Funnel:
    runs: int
    since: datetime | None
    stages: dict[str, Stage]  # by step id, in the flow's order


def funnel_of(version: Version) -> Funnel:
    """Raises `Invalid` if the version is damaged."""
    steps = version.read().steps
    latest = Execution.objects.of(version.organization_id).filter(version=version)
    columns = ("id", "started_at", "state", "current_step_id", "end_reason")
    runs = list(latest.order_by("-started_at").values_list(*columns, named=True)[:RUNS])
    stages: dict[str, Stage] = defaultdict(Stage)
    for run in runs:
        for step_id in run.state.get("visits", ()):
            stages[step_id].reached += 1
        if run.end_reason:
            stages[run.current_step_id].endings[run.end_reason] += 1
        else:
            stages[run.current_step_id].waiting += 1
    rejected = _rejected_texts(version.organization_id, [run.id for run in runs])
    for step in steps:
        if isinstance(step, QuestionStep) and not step.sensitive:
            stages[step.id].rejected = _most_common(rejected[step.id])
    since = runs[-1].started_at if runs else None
    return Funnel(len(runs), since, {step.id: stages[step.id] for step in steps})


def _rejected_texts(organization_id: UUID, run_ids: Collection[UUID]) -> dict[str, Counter[str]]:
    """By step id."""
    rejecting = (
        Turn.objects.of(organization_id)
        .alias(events=Cast("trace", TextField()))
        .filter(events__contains='"answer_rejected"')
    )
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for link in ("execution", "other_executions"):
        turns = rejecting.filter(**{f"{link}__in": run_ids}).order_by(f"{link}__id")
        rows = turns.values_list("text", "trace", "execution", link)[:_REJECTIONS]
        for text, trace, last_run_id, run_id in rows.iterator():
            step_id = _rejecting_step(events_by_run(trace, last_run_id)[str(run_id)])
            # What stands around a hidden secret could give it away.
            if step_id and trim(text) and MASK not in text:
                texts[step_id][trim(text)] += 1
    return texts


def _rejecting_step(trace: Trace) -> str | None:
    """Once a run has entered a step, the message answers no question that it asked."""
    for event in trace:
        if event["type"] == "step_entered":
            break
        if event["type"] == "answer_rejected":
            return str(event["step_id"])
    return None


def _most_common(texts: Counter[str]) -> list[RejectedAnswer]:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for text, count in sorted(texts.items()):
        groups[bare(text)][text] = count
    answers = [RejectedAnswer(each.most_common(1)[0][0], each.total()) for each in groups.values()]
    return sorted(answers, key=lambda answer: -answer.count)[:_ANSWERS_PER_QUESTION]

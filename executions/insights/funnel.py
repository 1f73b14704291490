"""How far a version's latest runs got, and which answers its questions did not get."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from executions.insights.failures import Failure, failure_steps, failures_of
from executions.insights.replaying import read_some
from executions.insights.traces import Trace, events_by_run, touching
from executions.models import Execution, Turn
from skills.models import Version
from skills.services.definition import QuestionStep
from skills.services.text.masking import MASK
from skills.services.text.normalising import bare, trim

RUNS = 2_000
_REJECTIONS = 10 * RUNS
_ANSWERS_PER_QUESTION = 10
_ENDED_BY_A_STEP = ("finished", "transferred")
_SIGNS = ("answer_rejected", "side_question", "digression", "switched")  # in a turn's trace

_ByTaker = dict[str | None, Counter[str]]  # texts, by `RejectedAnswer.taken_by`


class _Run(NamedTuple):
    id: UUID
    started_at: datetime
    current_step_id: str
    end_reason: str
    visits: tuple[str, ...]


@dataclass(frozen=True)
class RejectedAnswer:
    text: str  # its most common spelling
    count: int
    taken_by: str | None = None  # the slug of the skill that took it; empty for an article


@dataclass
class Stage:
    reached: int = 0  # runs, however often each came by
    waiting: int = 0
    endings: Counter[str] = field(default_factory=Counter)  # by end reason
    setbacks: Counter[str] = field(default_factory=Counter)  # likewise, of runs that went on
    rejected: list[RejectedAnswer] = field(default_factory=list)
    intercepted: list[RejectedAnswer] = field(default_factory=list)


@dataclass(frozen=True)
class Funnel:
    runs: int
    since: datetime | None
    stages: dict[str, Stage]  # by step id, in the flow's order


def funnel_of(version: Version) -> Funnel:
    """Raises `Invalid` if the version is damaged."""
    definition = version.read()
    steps = definition.steps
    latest = Execution.objects.of(version.organization_id).filter(version=version)
    columns = ("id", "started_at", "current_step_id", "end_reason", "state")
    rows = read_some(latest.order_by("-started_at").values_list(*columns)[:RUNS], "state")
    runs = [
        _Run(id_, started_at, step_id, end_reason, tuple(state.get("visits", ())))
        for id_, started_at, step_id, end_reason, state in rows
    ]
    stages: dict[str, Stage] = defaultdict(Stage)
    targets = failure_steps(definition)
    suspects = [run.id for run in runs if not targets.isdisjoint(run.visits)]
    failures = failures_of(definition, suspects)
    for run in runs:
        for step_id in run.visits:
            stages[step_id].reached += 1
        _book(stages, run.current_step_id, run.end_reason, failures.get(run.id, []))
    texts = _unaccepted_texts([run.id for run in runs])
    for step in steps:
        if isinstance(step, QuestionStep) and not step.sensitive:
            by_taker = texts[step.id]
            stages[step.id].rejected = _most_common({None: by_taker.pop(None, Counter())})
            stages[step.id].intercepted = _most_common(by_taker)
    since = runs[-1].started_at if runs else None
    return Funnel(len(runs), since, {step.id: stages[step.id] for step in steps})


def _book(stages: dict[str, Stage], step_id: str, end_reason: str, failures: list[Failure]) -> None:
    """A run that a failure led straight to its end was lost at the step that failed."""
    fatal = next((each for each in failures if each.is_last_word), None)
    if fatal and end_reason in _ENDED_BY_A_STEP:
        step_id, end_reason = fatal.step_id, fatal.reason
    if end_reason:
        stages[step_id].endings[end_reason] += 1
    else:
        stages[step_id].waiting += 1
    for at, reason in {(each.step_id, each.reason) for each in failures} - {(step_id, end_reason)}:
        stages[at].setbacks[reason] += 1


def _unaccepted_texts(run_ids: Collection[UUID]) -> dict[str, _ByTaker]:
    """By step id."""
    turns = Turn.across_organizations.alias(events=Cast("trace", TextField()))
    turns = turns.filter(Q(*(Q(events__contains=f'"{sign}"') for sign in _SIGNS), _connector=Q.OR))
    texts: dict[str, _ByTaker] = defaultdict(lambda: defaultdict(Counter))
    for linked, link in touching(turns, run_ids):
        rows = linked.values_list("text", "trace", "response", "execution", link)[:_REJECTIONS]
        for text, trace, response, last_run_id, run_id in rows.iterator(50):
            own = events_by_run(trace, last_run_id)[str(run_id)]
            fate = _fate(own, _step_of(str(run_id), response))
            # What stands around a hidden secret could give it away.
            if fate and trim(text) and MASK not in text:
                step_id, taker = fate
                texts[step_id][taker][trim(text)] += 1
    return texts


def _fate(trace: Trace, waiting_at: str | None) -> tuple[str, str | None] | None:
    """The question that did not get the message, and who took it, if anyone did."""
    taker = ""
    for event in trace:
        match event:
            case {"type": "step_entered" | "answer_accepted"}:
                break  # from here on, the message answers no question that the run asked
            case {"type": "answer_rejected", "step_id": step_id}:
                return step_id, None
            case {"type": "matched", "matches": [{"skill": slug}, *_]}:
                taker = slug
            case {"because": "side_question" | "digression"} | {"reason": "switched"}:
                is_taken = taker or event["type"] == "asked_again"  # and not by a host's start
                step_id = event.get("step_id", waiting_at)
                return (step_id, taker) if step_id and is_taken else None
    return None


def _step_of(run_id: str, response: object) -> str | None:
    """Where the turn left the run, if its response says."""
    match response:
        case {"executions": list(runs)}:
            return next((run["current_step_id"] for run in runs if run["id"] == run_id), None)
    return None


def _most_common(by_taker: _ByTaker) -> list[RejectedAnswer]:
    groups: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for taker, texts in by_taker.items():
        for text, count in sorted(texts.items()):
            groups[bare(text), taker][text] = count
    answers = [
        RejectedAnswer(spellings.most_common(1)[0][0], spellings.total(), taker)
        for (_, taker), spellings in groups.items()
    ]
    return sorted(answers, key=lambda answer: -answer.count)[:_ANSWERS_PER_QUESTION]

"""The failures that a flow caught. A run's row shows only where it went from there."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from pydantic import ValidationError

from executions.insights.traces import Trace, events_by_run, touching
from executions.models import Turn
from skills.services import events
from skills.services.definition import CallStep, Definition, QuestionStep, ToolStep
from skills.services.flow.exits import FAILURE, Exit, exits_taken

CALL_FAILED = "call_failed"
_RUNS_AT_ONCE = 100  # their traces are held together
_TURNS_READ = 10_000
_REFUSALS: dict[events.Obstacle, str] = {
    "too_many_visits": "attempts_exhausted",
    "no_options": "broken_definition",
    "no_flow": "broken_definition",
    "unreadable_value": "condition_failed",
    "bad_arguments": "tool_failed",
}
_BY_TYPE = {QuestionStep: "attempts_exhausted", ToolStep: "tool_failed", CallStep: CALL_FAILED}


@dataclass
class Failure:
    step_id: str
    reason: str  # what the run would have ended with, had the step no failure exit
    is_last_word: bool = True  # no answer was accepted afterwards


def failure_steps(definition: Definition) -> set[str]:
    return {target for step in definition.steps if (target := step.exits.get(FAILURE))}


def failures_of(definition: Definition, run_ids: Sequence[UUID]) -> dict[UUID, list[Failure]]:
    found: dict[UUID, list[Failure]] = {}
    for start in range(0, len(run_ids), _RUNS_AT_ONCE):
        found |= _of_some(definition, run_ids[start : start + _RUNS_AT_ONCE])
    return found


def _of_some(definition: Definition, run_ids: Sequence[UUID]) -> dict[UUID, list[Failure]]:
    traces: dict[UUID, dict[int, Trace]] = defaultdict(dict)  # by run, then by turn
    for turns, link in touching(Turn.across_organizations.all(), run_ids):
        rows = turns.values_list("number", "trace", "execution", link)[:_TURNS_READ]
        for number, trace, last_run_id, run_id in rows.iterator(50):
            traces[run_id][number] = events_by_run(trace, last_run_id)[str(run_id)]
    return {
        run_id: _failures(
            definition, [event for _, trace in sorted(its.items()) for event in trace]
        )
        for run_id, its in traces.items()
    }


def _failures(definition: Definition, trace: Trace) -> list[Failure]:
    try:
        happened = events.TRACE.validate_python(trace)
    except ValidationError:
        return []
    failures: list[Failure] = []
    for taken in exits_taken(definition, happened):
        if taken.field == FAILURE:
            failures.append(Failure(taken.step.id, _reason(taken)))
        elif isinstance(taken.step, QuestionStep):
            for earlier in failures:
                earlier.is_last_word = False
    return failures


def _reason(taken: Exit) -> str:
    for event in taken.happened:
        if isinstance(event, events.StepRefused):
            return _REFUSALS[event.because]
    return _BY_TYPE.get(type(taken.step), "broken_definition")

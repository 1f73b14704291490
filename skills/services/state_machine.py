"""Runs a flow to its next wait (a question or a tool call) or to its end.

What each type of step does is in `steps/`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skills.services import events, limits
from skills.services.definition import Step
from skills.services.events import Event
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.inputs import Answer, AskAgain, Input, Result, Start, Stop
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import shown_given_data
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.steps import handler_for
from skills.services.steps.base import cannot_resume

__all__ = ["Answer", "AskAgain", "Input", "Progress", "Result", "Start", "Stop", "advance"]


@dataclass(frozen=True)
class Progress:
    run: Run
    events: list[Event]  # the whole turn's
    call: ToolCall | None  # the call that the run now waits for


def advance(
    run: Run, given: Input, turn_context: TurnContext, earlier: Sequence[Event] = ()
) -> Progress:
    """`earlier` is what has happened in this turn so far."""
    active = ActiveRun(run, turn_context, list(earlier))
    step = _take(active, given)
    while step:
        step = _enter(active, step)
    run = active.run
    # A sensitive question that has been reached, or answered, may be quoted in the context.
    if run.skill.definition.sensitive_steps:
        run = turn_context.mask_new_context(run)
    return Progress(run, active.events, active.call)


def _take(active: ActiveRun, given: Input) -> Next:
    run, skill = active.run, active.run.skill
    match given:
        case Stop(reason, detail):
            return active.end(reason, detail)
        case Start():
            active.run = replace(run, shown_data=shown_given_data(run, active.turn_context))
            started = events.RunStarted(run_id=run.id, skill=skill.slug, version=skill.version)
            active.events.append(started)
            return skill.definition.steps[0]
    return handler_for(run.step).resume(active, given) if run.step else cannot_resume(active)


def _enter(active: ActiveRun, step: Step) -> Next:
    if active.steps_taken == limits.STEPS_PER_TURN:
        active.events = _without_repeated_messages(active.events)
        return active.end("step_limit", f"One turn took more than {limits.STEPS_PER_TURN} steps.")
    visits = {**active.run.visits, step.id: active.run.visits.get(step.id, 0) + 1}
    active.run = replace(active.run, step_id=step.id, visits=visits, attempts=0, question_id=None)
    active.events.append(events.StepEntered(step_id=step.id))
    if (most := getattr(step, "max_visits", None)) and visits[step.id] > most:
        detail = f"it may be visited only {most} times."
        return active.refuse(step, "too_many_visits", "attempts_exhausted", detail)
    return handler_for(step).enter(active)


def _without_repeated_messages(happened: list[Event]) -> list[Event]:
    """A loop that ran into the step limit should not flood the customer."""
    return [
        event
        for index, event in enumerate(happened)
        if not (isinstance(event, events.Said) and event in happened[:index])
    ]

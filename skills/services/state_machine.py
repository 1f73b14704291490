"""Runs a flow to its next wait (a question or a tool call) or to its end.

What each type of step does is in `steps/`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skills.services import events, limits
from skills.services.definition import Step
from skills.services.events import Event
from skills.services.flow import trail
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.inputs import AskAgain, GoBack, Input, Start, Stop
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import shown_given_data
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.steps import handler_for
from skills.services.steps.base import cannot_resume


@dataclass(frozen=True)
class Progress:
    run: Run
    events: list[Event]  # the whole turn's
    call: ToolCall | None  # the call that the run now waits for
    callee: Run | None  # or the flow that it has called, not yet started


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
    return Progress(run, active.events, active.call, active.callee)


def _take(active: ActiveRun, given: Input) -> Next:
    run, skill = active.run, active.run.skill
    match given:
        case Stop(reason, detail):
            return active.end(reason, detail)
        case Start(called_by):
            if not called_by:
                active.run = replace(run, shown_data=shown_given_data(run, active.turn_context))
            active.events.append(
                events.RunStarted(
                    run_id=run.id, skill=skill.slug, version=skill.version, called_by=called_by
                )
            )
            return skill.definition.steps[0]
        case GoBack(at):
            step_id, active.run = run.trail[at]["step_id"], trail.undone(run, at)
            kept = [path for path in active.run.pending if path not in run.pending]
            active.events.append(events.WentBack(step_id=step_id, kept=kept[::-1]))
            return active.go_to(step_id)
        case AskAgain() if run.follow_up:
            return active.ask(run.follow_up)
    return handler_for(run.step).resume(active, given) if run.step else cannot_resume(active)


def _enter(active: ActiveRun, step: Step) -> Next:
    if _steps_since_an_answer(active.events) == limits.STEPS_PER_TURN:
        active.events = _without_repeated_messages(active.events)
        return active.end("step_limit", f"One turn took more than {limits.STEPS_PER_TURN} steps.")
    active.run = trail.entering(active.run, step.id)
    active.events.append(events.StepEntered(step_id=step.id))
    if (most := getattr(step, "max_visits", None)) and active.run.visits[step.id] > most:
        detail = f"it may be visited only {most} times."
        return active.refuse(step, "too_many_visits", "attempts_exhausted", detail)
    return handler_for(step).enter(active)


def _steps_since_an_answer(happened: list[Event]) -> int:
    """An answer that was waiting stands for a turn of its own, and is used only once."""
    steps = 0
    for event in happened:
        if isinstance(event, events.StepEntered):
            steps += 1
        elif isinstance(event, events.AnswerAccepted) and event.source:
            steps = 0
    return steps


def _without_repeated_messages(happened: list[Event]) -> list[Event]:
    """A loop that ran into the step limit should not flood the customer."""
    return [
        event
        for index, event in enumerate(happened)
        if not (isinstance(event, events.Said) and event in happened[:index])
    ]

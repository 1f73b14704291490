"""Which exit a run took from each step, read from its events."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skills.services import events
from skills.services.definition import Definition, QuestionStep, Step

FAILURE = "on_failure_step_id"


class Exit(NamedTuple):
    step: Step
    field: str  # a key of the step's `exits`
    happened: list[events.Event]  # at the step


def exits_of(step: Step) -> dict[str, str | None]:
    """Those that an author has drawn. A failure that leads to no step is not one."""
    return {field: to for field, to in step.exits.items() if to is not None or field != FAILURE}


def exits_taken(definition: Definition, of_one_run: Iterable[events.Event]) -> Iterator[Exit]:
    step: Step | None = None
    happened: list[events.Event] = []
    for event in of_one_run:
        match event:
            case events.StepEntered(step_id=target):
                if step:
                    yield Exit(step, _field(step, target, happened), happened)
                step, happened = definition.steps_by_id.get(target), []
            case events.RunEnded(reason="finished") if step and step.exits:
                yield Exit(step, _field(step, None, happened), happened)
            case events.WentBack():
                step = None
            case _:
                happened.append(event)


def _field(step: Step, target: str | None, happened: list[events.Event]) -> str:
    for event in happened:
        match event:
            case events.StepRefused() | events.ToolAnswered(error=str()):
                return FAILURE
            case events.BranchTaken(branch=None):
                return "default_next_step_id"
            case events.BranchTaken(branch=number):
                return f"branches.{number}.next_step_id"
    is_answered = any(isinstance(event, events.AnswerAccepted) for event in happened)
    if isinstance(step, QuestionStep) and not is_answered:
        return FAILURE
    return "next_step_id" if target == step.exits.get("next_step_id") else FAILURE

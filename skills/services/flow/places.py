"""The questions that a message may be about, and what a new value would mean for each.

They are those of a run, of its callers, and of the flows that any of these calls.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from skills.services.definition import CallStep, QuestionStep
from skills.services.flow.paths import dig
from skills.services.flow.questions import Question
from skills.services.flow.rounds import coming_round
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.text.masking import MASK
from skills.services.understanding import Slot

Refusal = Literal["too_late", "not_correctable"]


@dataclass(frozen=True)
class Place:
    id: str  # its path, as the first caller names it
    depth: int  # of the run that holds its answer
    path: str  # as that run names it
    question: Question
    value: Any
    is_open: bool = False
    at: int | None = None  # where that run passed it, in its trail
    refusal: Refusal | None = None  # why the customer cannot change it

    @property
    def name(self) -> str:
        return self.question.name or self.question.prompt

    @property
    def slot(self) -> Slot | None:
        """None if nothing in a sentence could be told to be its answer."""
        question, step = self.question, self.question.step
        if is_free_text(step) or question.has_nothing_to_offer:
            return None
        value = MASK if step.sensitive and self.value is not None else self.value
        words = question.prompt, question.label, step.cues
        return Slot(self.id, step.input_key, question.validation, *words, value)


def is_free_text(step: QuestionStep) -> bool:
    return step.input_validation.type == "text" and not step.input_validation.regex


def slots_of(places: Sequence[Place]) -> list[Slot]:
    return [slot for place in places if (slot := place.slot)]


def places_of(chain: Sequence[Run], turn_context: TurnContext) -> list[Place]:
    """`chain` is a run after its callers. Of questions that share a key, the nearest stands."""
    places: dict[str, Place] = {}
    prefix = ""
    for depth, run in enumerate(chain):
        is_settled = any(callee.has_acted for callee in chain[depth + 1 :])
        for place in _places_in(run, depth, turn_context, is_settled=is_settled):
            place = replace(place, id=prefix + place.path)
            if place.id not in places or _nearness(place) > _nearness(places[place.id]):
                places[place.id] = place
        if isinstance(run.step, CallStep):
            prefix += f"{run.step.answers_key}."
    return list(places.values())


def _nearness(place: Place) -> tuple[bool, int]:
    return place.is_open, -1 if place.at is None else place.at


def _places_in(
    run: Run, depth: int, turn_context: TurnContext, *, is_settled: bool
) -> Iterator[Place]:
    definition = run.skill.definition
    ahead = definition.reachable_from(run.step_id or definition.steps[0].id)
    passed = {footprint["step_id"]: at for at, footprint in enumerate(run.trail)}
    coming = coming_round(run, turn_context)
    for step_id, path, step, reader in _questions_in(run, turn_context):
        question, is_passed = Question(step, reader, turn_context), bool(run.visits.get(step_id))
        if step_id == run.step_id:
            yield Place("", depth, path, question, None, is_open=True)
        elif is_passed and step_id in coming:
            yield Place("", depth, path, question, run.pending.get(path))
        elif is_passed and (is_settled or step_id not in passed):
            yield Place(
                "", depth, path, question, dig(run.data, path.split(".")), refusal="too_late"
            )
        elif is_passed:
            at, value = passed[step_id], dig(run.data, path.split("."))
            refusal = _refusal(step, value is None or path in run.trail[at]["typed"])
            yield Place("", depth, path, question, value, at=at, refusal=refusal)
        elif step_id in ahead:
            _, given = question.prefill(None) or (None, None)
            refusal = _refusal(step, is_customers=False) if given is not None else None
            yield Place("", depth, path, question, run.pending.get(path, given), refusal=refusal)


def _refusal(step: QuestionStep, is_customers: bool) -> Refusal | None:
    is_correctable = is_customers if step.correctable is None else step.correctable
    return None if is_correctable else "not_correctable"


def _questions_in(
    run: Run, turn_context: TurnContext
) -> Iterator[tuple[str, str, QuestionStep, Run]]:
    """Each with the id of the step that leads to it, its path, and the run that it is read in."""
    for step in run.skill.definition.steps:
        if isinstance(step, QuestionStep):
            # What a caller passed in is corrected where the caller asked for it.
            is_input = run.caller_id and step.input_key in run.given and not step.correctable
            if step.id == run.step_id or not is_input:
                yield step.id, step.input_key, step, run
        elif isinstance(step, CallStep) and step.id != run.step_id:
            yield from _questions_behind(step, run, turn_context)


def _questions_behind(
    call: CallStep, run: Run, turn_context: TurnContext
) -> Iterator[tuple[str, str, QuestionStep, Run]]:
    if (flow := turn_context.flow(call.skill)) is None:
        return
    key = call.answers_key
    data, shown = _object(run.data.get(key)), _object(run.shown_data.get(key))
    callee = replace(run, skill=flow, data=data, shown_data=shown, given=[], pending={})
    for step in flow.definition.questions:
        if step.input_key not in call.input:
            yield call.id, f"{key}.{step.input_key}", step, callee


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

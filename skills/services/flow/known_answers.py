"""The ways in which a question is answered without being asked."""

from dataclasses import dataclass
from typing import Any, Literal

from skills.services import events
from skills.services.flow.active_run import ActiveRun
from skills.services.flow.places import places_of, slots_of
from skills.services.flow.questions import Question
from skills.services.understanding import means_the_same, understand


@dataclass(frozen=True)
class Known:
    value: Any
    shown: Any
    prefilled_from: str | None = None
    source: Literal["unasked", "kept", "remembered"] | None = None
    is_news: bool = False  # the customer has yet to be told that it was taken

    @property
    def is_customers(self) -> bool:
        return self.prefilled_from in (None, "message")

    @property
    def is_unasked(self) -> bool:
        return self.source in ("unasked", "remembered")


def known_answer(question: Question, active: ActiveRun) -> Known | None:
    run, step = active.run, question.step
    waiting = _pending(question, active)
    if step.input_key in run.reopened or run.visits[step.id] > 1:
        return waiting
    prefilled = _prefilled(question, active)
    if prefilled and not (waiting and _outranks(waiting, prefilled, step.correctable)):
        return prefilled
    if waiting and waiting.is_unasked:
        return waiting
    return _wished_for(question, active) or waiting or _the_same(question, active)


def remembered_answer(question: Question, active: ActiveRun) -> Any:
    """The thread's last answer to the same key, if the question is to offer it."""
    step, remembered = question.step, active.turn_context.remembered
    is_first = active.run.visits[step.id] == 1 and step.input_key not in active.run.reopened
    if step.remember and is_first and not step.sensitive and step.input_key in remembered:
        return question.read_data(remembered[step.input_key])
    return None


def _outranks(waiting: Known, prefilled: Known, correctable: bool | None) -> bool:
    if prefilled.is_customers:
        return bool(waiting.value != prefilled.value)
    return bool(correctable)


def _pending(question: Question, active: ActiveRun) -> Known | None:
    run, key = active.run, question.step.input_key
    if key not in run.pending:
        return None
    if run.pending[key] is None:
        return Known(None, None, source="kept") if question.step.optional else None
    if (value := question.read_pending(run.pending[key])) is None:
        return None
    has_options = bool(question.validation.options)
    shown = question.as_shown(value, None) if has_options else run.pending_data[key]
    return Known(value, shown, source="unasked" if key in run.unasked else "kept")


def _prefilled(question: Question, active: ActiveRun) -> Known | None:
    answered = [each for each in active.events if isinstance(each, events.AnswerAccepted)]
    if found := question.prefill(answered):
        path, value = found
        return Known(value, question.as_shown(value, path), path)
    return None


def _wished_for(question: Question, active: ActiveRun) -> Known | None:
    """An option that the customer named before a tool had listed it."""
    run, step, turn_context = active.run, question.step, active.turn_context
    if step.sensitive or not (run.wishes and step.input_validation.options_from):
        return None
    slots = slots_of(places_of([run], turn_context))
    for wish in reversed(run.wishes):
        value = understand(wish, slots, None, turn_context.locale).values.get(step.input_key)
        if value is not None:
            return Known(value, question.as_shown(value, None), source="unasked", is_news=True)
    return None


def _the_same(question: Question, active: ActiveRun) -> Known | None:
    """For an opening such as "I want to return the same order"."""
    if (value := remembered_answer(question, active)) is None:
        return None
    turn_context = active.turn_context
    is_opening = any(isinstance(e, events.RunStarted) and not e.called_by for e in active.events)
    if is_opening and means_the_same(
        turn_context.text_for(active.run), turn_context.locale, is_reply=False
    ):
        return Known(value, question.as_shown(value, None), source="remembered", is_news=True)
    return None

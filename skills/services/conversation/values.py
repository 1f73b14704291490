"""Reads a message against all of a flow's questions, and keeps or corrects what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from skills.services import events
from skills.services.conversation import offers, stack
from skills.services.conversation.replies import YES_NO
from skills.services.definition import CallStep
from skills.services.flow import pending, trail
from skills.services.flow.inputs import Answer, AskAgain, GoBack
from skills.services.flow.places import Place, Refusal, slots_of
from skills.services.flow.run import Run, Unplaced
from skills.services.flow.turn_context import TurnContext
from skills.services.outcome import Outcome
from skills.services.understanding import Reading, Slot, understand

# Stands for the open question when that is none of the flow's own, or takes any text.
STAND_IN = Slot(".", "confirmed", YES_NO, "")
_MOST_WISHES, _WISH_CHARS = 3, 500


@dataclass(frozen=True)
class Changes:
    """What a message does to a flow's answers. Each is by the id of its place."""

    values: Mapping[str, Any] = field(default_factory=dict)
    to_ask: Sequence[str] = ()
    unplaced: Sequence[Unplaced] = ()

    def __bool__(self) -> bool:
        return bool(self.values or self.to_ask or self.unplaced)


def read(
    text: str, places: Sequence[Place], turn_context: TurnContext, *, is_opening: bool = False
) -> Reading:
    slots = slots_of(places)
    open_ids = [place.id for place in places if place.is_open and place.slot]
    if is_opening:
        return understand(text, slots, None, turn_context.locale) if slots else Reading()
    if not open_ids:
        slots, open_ids = [*slots, STAND_IN], [STAND_IN.id]
    return understand(text, slots, open_ids[0], turn_context.locale)


def changes_in(
    reading: Reading, places: Sequence[Place], run: Run, turn_context: TurnContext
) -> Changes:
    """Without anything that is, or may be, a secret: that is taken only where it is asked for."""
    by_id = {place.id: place for place in places}
    is_guarded = turn_context.is_private or bool(turn_context.secrets.strays)

    def is_safe(id_: str, value: Any) -> bool:
        question = by_id[id_].question
        is_listed = bool(question.validation.options)
        is_plain = is_listed or turn_context.mask(value, run) == value
        return is_plain and not (is_guarded or question.step.sensitive)

    values = {id_: value for id_, value in reading.values.items() if id_ in by_id}
    safe = {id_: value for id_, value in values.items() if is_safe(id_, value)}
    to_ask = [id_ for id_ in reading.to_change if id_ in by_id]
    if reading.is_objection:
        to_ask += [id_ for id_ in values if id_ not in safe and by_id[id_].value is not None]
    unplaced = [
        Unplaced(
            text=turn_context.mask(each.text, run),
            values=dict(each.values),
            names={id_: by_id[id_].name for id_ in each.values},
        )
        for each in reading.ambiguous
        if all(id_ in by_id and is_safe(id_, value) for id_, value in each.values.items())
    ]
    return Changes(safe, [id_ for id_ in to_ask if not by_id[id_].is_open], unplaced)


def none_open(places: Sequence[Place], run: Run) -> list[Place]:
    """For a message that was no reply to the open question, whose value then counts as unasked."""
    at = len(run.trail) - 1
    return [replace(each, is_open=False, at=at) if each.is_open else each for each in places]


def with_wish(run: Run, text: str, turn_context: TurnContext) -> Run:
    """Keep the message for a question whose options a tool has yet to give."""
    waits = any(step.input_validation.options_from for step in run.skill.definition.questions)
    if not waits or turn_context.is_private or not 0 < len(text) <= _WISH_CHARS:
        return run
    return replace(run, wishes=[*run.wishes, turn_context.mask(text, run)][-_MOST_WISHES:])


def noting(
    outcome: Outcome, chain: Sequence[Run], places: Sequence[Place], changes: Changes
) -> tuple[Outcome, list[Run]]:
    """Each value waits in the run whose question it answers."""
    runs = list(chain)
    for place in places:
        run, question = runs[place.depth], place.question
        if place.id in changes.values:
            value = changes.values[place.id]
            shown = question.as_shown(value, None)
            run = pending.with_answer(run, place.path, value, shown, is_unasked=not place.is_open)
            if not place.is_open:
                words, is_new = question.in_words(value, shown), place.value is None
                outcome = outcome.with_events(
                    events.ValueNoted(
                        key=place.id, value=shown, words=words, is_correction=not is_new
                    )
                )
        elif place.id in changes.to_ask:
            run = pending.without_answer(run, place.path)
        else:
            continue
        is_reopened = place.at is not None or place.id in changes.to_ask
        runs[place.depth] = (
            replace(run, reopened=[*run.reopened, place.path]) if is_reopened else run
        )
    runs[-1] = replace(runs[-1], unplaced=[*runs[-1].unplaced, *changes.unplaced])
    return outcome, runs


def apply(outcome: Outcome, run: Run, places: Sequence[Place], changes: Changes) -> Outcome:
    """Take the changes, and go on from the earliest question that they concern."""
    touched = [place for place in places if place.id in (*changes.values, *changes.to_ask)]
    if refused := next((place for place in touched if place.refusal), None):
        return refuse(outcome, run, refused.refusal or "too_late", refused.id)
    back = min(((each.depth, each.at) for each in touched if each.at is not None), default=None)
    values = dict(changes.values)
    open_id = next((place.id for place in touched if place.is_open), "")
    # A yes was said of values that now change, so it is asked for again.
    answer = (
        values.pop(open_id, None) if not back or isinstance(values.get(open_id), bool) else None
    )
    run = replace(run, follow_up=None, detours=0)
    chain = stack.chain_of(outcome, run)
    outcome, runs = noting(outcome, chain, places, replace(changes, values=values))
    for caller in (new for old, new in zip(chain[:-1], runs, strict=False) if new is not old):
        outcome = outcome.with_run(caller)
    if back:
        return _going_back(outcome, runs, *back)
    if answer is not None:
        return stack.advance(outcome, runs[-1], Answer(answer))
    return stack.advance(outcome, replace(runs[-1], message_text=""), AskAgain("other_values"))


def refuse(outcome: Outcome, run: Run | None, because: Refusal, key: str | None = None) -> Outcome:
    """Say that something cannot be changed, and offer a person who may be able to."""
    outcome = outcome.with_events(events.CorrectionRefused(key=key, because=because))
    outcome = outcome.saying("too_late" if because == "too_late" else "cannot_change")
    if offers.has_agents(outcome):
        return offers.offer_person(outcome.with_run(run) if run else outcome)
    return stack.advance(outcome, run, AskAgain("other_values")) if run else outcome


def _going_back(outcome: Outcome, runs: list[Run], depth: int, at: int) -> Outcome:
    """Flows that were called since are ended, and find their answers when called again."""
    top = runs[-1]
    while len(runs) > depth + 1:
        callee, caller = runs.pop(), runs[-1]
        assert isinstance(caller.step, CallStep)
        runs[-1] = pending.passed_up(trail.undone(callee, 0), caller.step.answers_key, caller)
        outcome = stack.ending(outcome, [callee], "switched")
    run = replace(runs[-1].with_conversation_of(top), is_paused=False, last_active=top.last_active)
    # The words of a correction answer no question that prefills from the message.
    return stack.advance(outcome, replace(run, message_text=""), GoBack(at))

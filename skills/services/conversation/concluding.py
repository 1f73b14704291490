"""The last things that a turn does, once it waits for nothing more."""

from dataclasses import replace
from typing import Any

from skills.services import events
from skills.services.brain import replying
from skills.services.conversation import offers, stack
from skills.services.flow.thread import LastFlow
from skills.services.outcome import Outcome
from skills.services.text.masking import MASK
from skills.services.validation.cleaning import to_json

_MOST_REMEMBERED, _REMEMBERED_CHARS = 30, 500


def conclude(outcome: Outcome) -> Outcome:
    if not outcome.wait:
        outcome = replying.reply(outcome)
    if outcome.wait:
        return outcome
    outcome, run = _naming_values(outcome), outcome.run
    if answers := _answers_to_remember(outcome):
        earlier = {key: each for key, each in outcome.memory.answers.items() if key not in answers}
        latest = list((earlier | answers).items())[-_MOST_REMEMBERED:]
        outcome = outcome.remembering(answers=dict(latest))
    if outcome.transfer:  # a person takes over all that was under way
        outcome = replace(stack.ending(outcome, outcome.paused, "escalated"), guidance=None)
        return outcome.with_run(run) if run and run.end_reason else outcome
    if run and run.end_reason is None and run.message_text is not None:
        outcome = outcome.with_run(replace(run, message_text=None))
    elif run and run.end_reason and not run.has_lapsed:
        if run.end_reason == "finished":
            outcome = outcome.remembering(
                last_flow=LastFlow(skill_id=run.skill.id, has_acted=run.has_acted)
            )
        if outcome.paused and not outcome.question_id:
            outcome = offers.offer_resume(outcome)
    memory = outcome.memory
    if memory.question_id or memory.has_abstained or memory.was_not_sure or memory.last_flow:
        return outcome.remembering(left_at=outcome.turn_context.now.timestamp())
    return outcome


def _naming_values(outcome: Outcome) -> Outcome:
    """The reply opens with each value that was taken without being asked for."""
    if not (noted := outcome.all(events.ValueNoted)):
        return outcome
    prefilled = {each.key for each in outcome.all(events.AnswerAccepted) if each.prefilled_from}
    said = outcome.all(events.Said)
    words = [
        each.words
        for each in noted
        if each.key.rpartition(".")[2] not in prefilled
        and not any(each.words in message.text for message in said)
    ]
    if not words:
        return outcome
    note = events.Said(
        text=outcome.turn_context.phrase("noted", values="; ".join(dict.fromkeys(words)))
    )
    speaking = (
        at for at, e in enumerate(outcome.events) if isinstance(e, events.Said | events.Replied)
    )
    at = next(speaking, len(outcome.events))
    return replace(outcome, events=[*outcome.events[:at], note, *outcome.events[at:]])


def _answers_to_remember(outcome: Outcome) -> dict[str, Any]:
    """What the customer said, if it is short and no part of it is secret."""
    return {
        each.key: each.value
        for each in outcome.all(events.AnswerAccepted)
        if each.prefilled_from in (None, "message") and not isinstance(each.value, bool | None)
        if MASK not in (text := to_json(each.value)) and len(text) <= _REMEMBERED_CHARS
    }

"""A stored conversation as a saved test."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from executions.models import Thread, Turn
from executions.runtime.responses import TurnResponse, with_current_fields
from skills.services import events, limits
from skills.services.errors import Invalid
from skills.services.saved_tests.playing import ObservedTurn
from skills.services.saved_tests.recording import RecordedTurn, Recording, record_turns


def record_conversation(thread: Thread) -> Recording:
    try:
        return record_turns(_happened(thread))
    except (ValidationError, TypeError):
        raise Invalid.at("", "A message of this conversation is damaged.") from None


def _happened(thread: Thread) -> Iterator[RecordedTurn]:
    turns = thread.turns.select_related("skill", "execution").order_by("number")
    for turn in turns[: limits.TEST_TURNS + 1]:
        trace = events.TRACE.validate_python(turn.trace)
        sent = {"text": turn.text, **_unspoken(turn, trace), **turn.request}
        yield RecordedTurn(sent, turn.created_at, trace, _seen(turn))


def _seen(turn: Turn) -> ObservedTurn:
    response = TurnResponse.model_validate(with_current_fields({**turn.response}))
    said = [message.text for message in response.messages]
    seen = ObservedTurn(response.action, turn.skill.slug if turn.skill else None, None, said, {})
    if run := response.execution:
        return replace(seen, current_step_id=run.current_step_id, collected_data=run.collected_data)
    return seen


def _unspoken(turn: Turn, trace: list[events.Event]) -> dict[str, Any]:
    """A host's start is not stored, nor an older turn's button, but the trace shows them."""
    started = next((each for each in trace if isinstance(each, events.RunStarted)), None)
    if started and not any(isinstance(each, events.Matched) for each in trace):
        given = turn.execution.state.get("given", []) if turn.execution else []
        data = {key: value for key, value in _seen(turn).collected_data.items() if key in given}
        return {"start": {"skill": started.skill, "data": data}}
    answer = next((each for each in trace if isinstance(each, events.AnswerAccepted)), None)
    if answer and not (started or answer.prefilled_from or turn.text.strip()):
        return {"choice": answer.value}
    return {}

"""A stored conversation as a saved test."""

from itertools import takewhile
from typing import Any

from pydantic import ValidationError

from executions.models import Thread, Turn
from executions.runtime.responses import TurnResponse, with_current_fields
from skills.services import events, limits
from skills.services.errors import Invalid
from skills.services.saved_tests.playing import ObservedTurn, author_in
from skills.services.saved_tests.recording import RecordedTurn, Recording, record_turns


def record_conversation(thread: Thread) -> Recording:
    stored = thread.turns.select_related("skill").order_by("number")[: limits.TEST_TURNS + 1]
    try:
        turns = [_recorded(turn, thread) for turn in stored]
    except (ValidationError, TypeError):
        raise Invalid.at("", "A message of this conversation is damaged.") from None
    playable = list(takewhile(lambda turn: not any(map(_is_hosts_hand_over, turn.events)), turns))
    recording = record_turns(playable)
    if len(playable) < len(turns) and not recording.shortened:
        recording.shortened = "It ends where the host handed the customer over."
    return recording


def _recorded(turn: Turn, thread: Thread) -> RecordedTurn:
    trace = events.TRACE.validate_python(turn.trace)
    response = TurnResponse.model_validate(with_current_fields({**turn.response}))
    sent = {"text": turn.text, **_unspoken(turn, trace, response, thread), **turn.request}
    return RecordedTurn(sent, turn.created_at, trace, _seen(turn, trace, response), thread.name)


def _is_hosts_hand_over(event: events.Event) -> bool:
    return isinstance(event, events.HandedOver) and event.transfer.code == "host"


def _seen(turn: Turn, trace: list[events.Event], response: TurnResponse) -> ObservedTurn:
    run = response.execution
    return ObservedTurn(
        response.action,
        turn.skill.slug if turn.skill else None,
        run.current_step_id if run else None,
        [message.text for message in response.messages],
        run.collected_data if run else {},
        pending_data=run.pending_data if run else {},
        move=response.move,
        offer=response.offer,
        clarifying=response.clarifying,
        sources=[source.title for source in response.sources],
        replied_by=author_in(trace),
    )


def _unspoken(
    turn: Turn, trace: list[events.Event], response: TurnResponse, thread: Thread
) -> dict[str, Any]:
    """A host's start is not stored, nor an older turn's button, but the trace shows them."""
    started = next((each for each in trace if isinstance(each, events.RunStarted)), None)
    was_routed = any(isinstance(each, events.Matched | events.SkillChosen) for each in trace)
    if started and not (started.called_by or was_routed):
        state = thread.executions.filter(pk=started.run_id).values_list("state", flat=True).first()
        given = state.get("given", []) if state else []
        held = next(run.collected_data for run in response.executions if run.id == started.run_id)
        data = {key: value for key, value in held.items() if key in given}
        return {"start": {"skill": started.skill, "data": data}}
    answer = next((each for each in trace if isinstance(each, events.AnswerAccepted)), None)
    if answer and not (started or answer.prefilled_from or turn.text.strip()):
        return {"choice": answer.value}
    return {}

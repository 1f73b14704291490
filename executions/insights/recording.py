"""A stored conversation as a saved test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from django.db.models import QuerySet
from django.utils.text import Truncator
from pydantic import ValidationError

from executions.models import Thread, Turn
from executions.runtime.responses import TurnResponse, with_current_fields
from skills.services import events, limits
from skills.services.errors import Invalid
from skills.services.saved_tests.playing import ObservedTurn, author_in
from skills.services.saved_tests.recording import RecordedTurn, Recording, record_turns

_SUBJECT_CHARS = 60
_ENDING_CHARS = 30


def record_conversation(thread: Thread) -> Recording:
    stored = list(_turns_of(thread)[: limits.TEST_TURNS + 1])
    try:
        turns = list(_recorded(stored, thread))
    except (ValidationError, TypeError):
        raise Invalid.at("", "A message of this conversation is damaged.") from None
    playable = list(takewhile(lambda turn: not any(map(_is_hosts_hand_over, turn.events)), turns))
    is_hosted = thread.specialist.settings.answered_by == "host"
    if is_hosted and any(turn.seen.replied_by for turn in playable):  # as on a channel
        playable = [replace(turn, sent=turn.sent | {"answered_by": "engine"}) for turn in playable]
    recording = record_turns(playable)
    if len(playable) < len(turns) and not recording.shortened:
        recording.shortened = "It ends where the host handed the customer over."
    return recording


def name_for(thread: Thread, recording: Recording) -> str:
    """What it was about and how it ended, such as "Order status: Shipped".

    It holds none of the customer's words, because the audit log outlives an erasure.
    """
    turns = list(_turns_of(thread)[: recording.messages])
    names = {skill.slug: skill.name for skill in thread.specialist.skills.order_by("created_at")}
    subjects = dict.fromkeys(each for turn in turns for each in _subjects(turn, names))
    about = Truncator(", ".join(subjects) or "No skill").chars(_SUBJECT_CHARS)
    ending = Truncator(_ending(turns[-1])).chars(_ENDING_CHARS)
    return f"{about}: {ending}" if ending else about


def _subjects(turn: Turn, names: dict[str, str]) -> list[str]:
    started = [each for each in turn.trace if each["type"] == "run_started"]
    if flows := [each["skill"] for each in started if not each.get("called_by")]:
        return [names.get(slug, slug) for slug in flows]
    if turn.skill and (turn.source_refs or not turn.execution_id):
        return [turn.skill.name]
    return [source["title"] for source in turn.response.get("sources", [])[:1]]


def _ending(turn: Turn) -> str:
    run = turn.response.get("execution")
    definition = turn.execution.version.read_or_none() if turn.execution else None
    step = definition.steps_by_id.get(run["current_step_id"]) if run and definition else None
    if step and run["end_reason"] in (None, "finished", "transferred"):
        return step.name or step.id
    if turn.action == Turn.Action.TRANSFER:
        return "Handed over"
    return "Cancelled" if run and run["end_reason"] == "cancelled" else ""


def _turns_of(thread: Thread) -> QuerySet[Turn]:
    return thread.turns.select_related("skill").order_by("number")


def _recorded(stored: Sequence[Turn], thread: Thread) -> Iterator[RecordedTurn]:
    # Runs that were ended between two turns, by a host, an agent or an operator.
    stopped = thread.executions.filter(end_reason="stopped").values_list("pk", "completed_at")
    stopped_at = {str(run_id): moment for run_id, moment in stopped if moment}
    open_runs: set[str] = set()
    offered: list[events.Choice] = []
    for turn in stored:
        trace = events.TRACE.validate_python(turn.trace)
        response = TurnResponse.model_validate(with_current_fields({**turn.response}))
        sent = {"text": turn.text, **_unspoken(turn, trace, response, thread, offered)}
        going_on = {run.id for run in response.executions if run.end_reason != "stopped"}
        left = (open_runs - going_on) & stopped_at.keys()
        stopped_here = {run.id for run in response.executions} - going_on
        if stopped_here or any(stopped_at[run_id] <= turn.created_at for run_id in left):
            sent["abandon"], open_runs = True, set()
        open_runs |= going_on
        offered = [choice for message in response.messages for choice in message.choices] or offered
        seen = _seen(turn, trace, response)
        yield RecordedTurn(sent | turn.request, turn.created_at, trace, seen, thread.name)


def _is_hosts_hand_over(event: events.Event) -> bool:
    return isinstance(event, events.HandedOver) and event.transfer.code == "host"


def _seen(turn: Turn, trace: list[events.Event], response: TurnResponse) -> ObservedTurn:
    run = response.execution
    if run and run.end_reason == "stopped":  # the test abandons it before the turn
        run = None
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
        buttons=[choice.label for message in response.messages for choice in message.choices],
        transfer=response.transfer,
        calls=[event for event in trace if isinstance(event, events.ToolCalled)],
    )


def _unspoken(
    turn: Turn,
    trace: list[events.Event],
    response: TurnResponse,
    thread: Thread,
    offered: list[events.Choice],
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
        return {"choice": _button_for(answer.value, offered)}
    return {}


def _button_for(answer: Any, offered: list[events.Choice]) -> Any:
    """An option that came from a tool is stored whole, and its button holds a field of it."""
    if not isinstance(answer, dict | list):
        return answer
    fields = list(_values_in(answer))
    return next((choice.value for choice in offered if choice.value in fields), None)


def _values_in(data: Any) -> Iterator[Any]:
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _values_in(each)
    else:
        yield data

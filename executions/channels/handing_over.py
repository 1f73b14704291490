"""Who answers a conversation: the bot, or a person."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from executions.channels.kinds import ADAPTERS
from executions.channels.messages import locked
from executions.models import Conversation
from executions.runtime.questions import drop_questions
from executions.runtime.store import Row, ThreadKey
from skills.jobs import queue
from skills.jobs.kinds import job
from skills.models import Specialist
from skills.services.definition.fields import Priority
from skills.services.errors import NotFound
from skills.services.events import Transfer
from skills.services.flow.formats import format_value
from skills.services.flow.turn_context import TurnContext
from skills.services.settings import SpecialistSettings

State = Conversation.State

UNANSWERED = Transfer(code="interrupted", reason="The bot could not answer this message.")

_PRIORITIES = get_args(Priority)
_REMINDED_AFTER = timedelta(days=1)  # where no opening is in sight


def thread_key(conversation: Conversation) -> ThreadKey:
    return ThreadKey(conversation.organization_id, conversation.specialist_id, conversation.thread)


def bot_answers(conversation: Conversation, settings: SpecialistSettings, now: datetime) -> bool:
    if conversation.state == State.WAITING:
        return _is_away(settings, now)
    return conversation.state != State.WITH_AGENT


def join_queue(conversation: Conversation, response: Row, now: datetime) -> None:
    """One that is waiting already keeps its place, and what it has not replaced."""
    transfer, data = response["transfer"], (response["execution"] or {}).get("collected_data", {})
    priority, team = transfer["priority"], transfer["team"] or ""
    if conversation.state == State.WAITING and conversation.waiting_since:
        priority = max(priority, conversation.priority or priority, key=_PRIORITIES.index)
        team, data = team or conversation.team, conversation.collected_data | data
    else:
        conversation.waiting_since = now
    conversation.state, conversation.agent = State.WAITING, ""
    conversation.priority, conversation.team = priority, team
    conversation.reason, conversation.collected_data = transfer["reason"], data
    conversation.away_until = None
    conversation.owes_hand_over = ADAPTERS[conversation.channel.kind].capabilities.has_own_inbox


def away_notice(conversation: Conversation, turn_context: TurnContext) -> str | None:
    """When someone will be there, if the customer waits for a person and has not been told."""
    now, hours = turn_context.now, turn_context.settings.opening_hours
    is_told = conversation.away_until and now < conversation.away_until
    if conversation.state != State.WAITING or is_told or not _is_away(turn_context.settings, now):
        return None
    assert hours
    opening = hours.next_opening(now.astimezone(turn_context.zone))
    conversation.away_until = opening or now + _REMINDED_AFTER
    if opening is None:
        return turn_context.phrase("away")
    own_zone, style = turn_context.message.time_zone, turn_context.style
    opening = opening.astimezone(ZoneInfo(own_zone)) if own_zone else opening
    time = format_value(f"{opening:%H:%M}", "time", style)
    if not own_zone:
        zone = opening.tzname() or ""
        time += f" ({zone if zone.isalpha() else f'UTC{zone}'})"
    day = format_value(opening.date().isoformat(), "date", style)
    return turn_context.phrase("away_until", day=day, time=time)


def follow(conversation: Conversation, state: State) -> None:
    """Take the state that the conversation has in the channel's own inbox."""
    if not _is_news(conversation, state):
        return
    with suppress(NotFound), locked(conversation) as current:
        if not _is_news(current, state):
            return
        if current.state in (State.BOT, State.WAITING):
            queue_dropping_questions(current)
        current.state, current.owes_hand_over = state, False
        if state in (State.BOT, State.CLOSED):
            current.waiting_since = None


def turns_key(conversation: Conversation) -> str:
    """Of the jobs that use the conversation's thread, which therefore run in order."""
    return f"take {conversation.id.hex}"


def queue_dropping_questions(conversation: Conversation) -> None:
    """So that what a customer writes after a person has stepped in answers no old question."""
    queue.enqueue(
        _drop_questions,
        conversation.specialist_id,
        key=turns_key(conversation),
        conversation_id=conversation.id.hex,
    )


@job(
    "drop_questions",
    "Ending a flow that a person has taken over",
    is_urgent=True,
    first_retry=timedelta(seconds=1),
)
def _drop_questions(specialist: Specialist, conversation_id: str) -> None:
    conversations = Conversation.objects.of(specialist.organization_id)
    if conversation := conversations.filter(pk=conversation_id).first():
        drop_questions(thread_key(conversation))


def _is_news(conversation: Conversation, state: State) -> bool:
    """Until our hand-over has reached it, the channel still calls the conversation the bot's."""
    return state != conversation.state and not (state == State.BOT and conversation.owes_hand_over)


def _is_away(settings: SpecialistSettings, now: datetime) -> bool:
    hours, zone = settings.opening_hours, ZoneInfo(settings.time_zone or "UTC")
    return hours is not None and not hours.is_open(now.astimezone(zone))

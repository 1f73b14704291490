"""Tells a specialist's `hand_over_tool` of each hand-over, on a channel or over REST."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any
from uuid import UUID, uuid5

from django.conf import settings
from django.urls import reverse

from executions.channels.handing_over import UNANSWERED
from executions.models import ChannelMessage, Conversation, Thread, Turn
from executions.runtime.alongside import StoredTurn, with_every_turn
from executions.runtime.responses import with_current_fields
from executions.runtime.state_rows import memory_of
from skills.jobs import queue
from skills.jobs.kinds import JobFailed, job
from skills.models import Specialist, Tool
from skills.models.plain_sql import release_connection
from skills.services import limits
from skills.services.brain.history import without_secrets
from skills.services.flow.placeholders import to_text
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import ToolCall
from skills.tools import call_tool, hand_overs
from skills.tools.errors import TIMED_OUT

Said = tuple[str, str, datetime]  # by whom, what and when


@with_every_turn
def _enqueue_call(turn: StoredTurn) -> None:
    """The job names only the turn, so that erasing the thread leaves none of its words."""
    if turn.outcome.transfer and turn.outcome.turn_context.settings.hand_over_tool:
        queue.enqueue(call_hand_over_tool, turn.thread.specialist_id, turn_id=str(turn.row["id"]))


def enqueue_call_without_turn(conversation: Conversation, message_id: UUID) -> None:
    """For the hand-over of a customer's message of which no turn could be stored."""
    if (specialist := conversation.specialist).hand_over_tool_name:
        queue.enqueue(call_hand_over_tool, specialist.id, message_id=str(message_id))


@job(hand_overs.JOB, "Telling the hand-over tool", is_urgent=True, at_once=4)
def call_hand_over_tool(specialist: Specialist, turn_id: str = "", message_id: str = "") -> None:
    """A call whose outcome is unknown is repeated: a lost hand-over is worse than a doubled one."""
    arguments = _of_turn(specialist, turn_id) if turn_id else _of_message(specialist, message_id)
    tools = Tool.objects.of(specialist.organization_id)
    tool = tools.filter(name=specialist.hand_over_tool_name).first()
    if arguments is None or tool is None:  # erased, or the setting has been cleared
        return
    call = ToolCall(str(uuid5(UUID(turn_id or message_id), hand_overs.JOB)), tool.name, arguments)
    release_connection()
    if error := call_tool(tool, call).error:
        if tool.function and error != TIMED_OUT:  # its own words may quote the customer
            error = "The tool's function failed."
        raise JobFailed(error)


def _of_turn(specialist: Specialist, turn_id: str) -> dict[str, Any] | None:
    turns = Turn.objects.of(specialist.organization_id).select_related("thread")
    if not (turn := turns.filter(pk=turn_id).first()):
        return None
    messages = ChannelMessage.across_organizations.filter(
        conversation__specialist=specialist, conversation__thread=turn.thread.name
    )
    last = messages.filter(turn_id=turn.id).order_by("number").last()
    # Turns lack what passed between the customer and a person before.
    said = _said_on_a_channel(last) if last else _said_in_turns(turn)
    response = with_current_fields(turn.response)
    return {
        "thread": turn.thread.name,
        "transfer": response["transfer"],
        "collected_data": (response["execution"] or {}).get("collected_data", {}),
        "messages": _transcript(said, turn.thread),
        "url": _address(specialist, "conversation", turn.thread_id),
    }


def _of_message(specialist: Specialist, message_id: str) -> dict[str, Any] | None:
    messages = ChannelMessage.objects.of(specialist.organization_id)
    if not (message := messages.select_related("conversation").filter(pk=message_id).first()):
        return None
    conversation, threads = message.conversation, Thread.objects.of(specialist.organization_id)
    thread = threads.filter(specialist=specialist, name=conversation.thread).first()
    page = ("conversation", thread.id) if thread else ("inbox_conversation", conversation.id)
    return {
        "thread": conversation.thread,
        "transfer": UNANSWERED.model_dump(),
        "collected_data": {},
        "messages": _transcript(_said_on_a_channel(message), thread),
        "url": _address(specialist, *page),
    }


def _transcript(newest_first: Iterable[Said], thread: Thread | None) -> list[dict[str, str]]:
    state = ThreadState(memory=memory_of(thread.memory)) if thread else ThreadState()
    said = list(islice(newest_first, limits.HAND_OVER_MESSAGES))
    return [
        {"from": sender, "text": without_secrets(text, state), "created_at": at.isoformat()}
        for sender, text, at in reversed(said)
    ]


def _address(specialist: Specialist, page: str, id_: UUID) -> str:
    path = reverse(f"admin:{page}", args=[specialist.organization.slug, id_])
    return str(settings.SKILLENGINE_PUBLIC_URL or settings.SKILLENGINE_LIKELY_URL) + path


def _said_on_a_channel(last: ChannelMessage) -> Iterable[Said]:
    """Newest first. A message has no text until it has been taken and masked."""
    said = ChannelMessage.objects.of(last.organization_id).filter(
        conversation=last.conversation_id, number__lte=last.number, private=False
    )
    rows = said.exclude(text="").order_by("-number").values_list("sender", "text", "created_at")
    return rows[: limits.HAND_OVER_MESSAGES]


def _said_in_turns(last: Turn) -> Iterator[Said]:
    """Newest first."""
    turns = last.thread.turns.filter(number__lte=last.number).defer("trace").order_by("-number")
    for turn in turns[: limits.HAND_OVER_MESSAGES]:
        for message in reversed(turn.response["messages"]):
            yield "bot", message["text"], turn.created_at
        if text := turn.text.strip() or to_text(turn.request.get("choice", "")):
            yield "customer", text, turn.created_at

"""Tells a specialist's `hand_over_tool` of each hand-over, on a channel or over REST."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any
from uuid import uuid5

from django.conf import settings
from django.urls import reverse

from executions.models import ChannelMessage, Turn
from executions.runtime.alongside import StoredTurn, with_every_turn
from executions.runtime.history import without_secrets
from executions.runtime.responses import with_current_fields
from executions.runtime.state_rows import memory_of
from skills.jobs import queue
from skills.jobs.kinds import JobFailed, job
from skills.models import Specialist, Tool
from skills.models.plain_sql import release_connection
from skills.services import limits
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


@job(hand_overs.JOB, "Telling the hand-over tool", is_urgent=True, at_once=4)
def call_hand_over_tool(specialist: Specialist, turn_id: str) -> None:
    """A call whose outcome is unknown is repeated: a lost hand-over is worse than a doubled one."""
    turns = Turn.objects.of(specialist.organization_id).select_related("thread", "organization")
    turn = turns.filter(pk=turn_id).first()
    tools = Tool.objects.of(specialist.organization_id)
    tool = tools.filter(name=specialist.hand_over_tool_name).first()
    if turn is None or tool is None:  # erased, or the setting has been cleared
        return
    call = ToolCall(str(uuid5(turn.id, hand_overs.JOB)), tool.name, _arguments(turn))
    release_connection()
    if error := call_tool(tool, call).error:
        if tool.function and error != TIMED_OUT:  # its own words may quote the customer
            error = "The tool's function failed."
        raise JobFailed(error)


def _arguments(turn: Turn) -> dict[str, Any]:
    response = with_current_fields(turn.response)
    state = ThreadState(memory=memory_of(turn.thread.memory))
    said = _said_on_a_channel(turn) or list(islice(_said_in_turns(turn), limits.HAND_OVER_MESSAGES))
    path = reverse("admin:conversation", args=[turn.organization.slug, turn.thread_id])
    return {
        "thread": turn.thread.name,
        "transfer": response["transfer"],
        "collected_data": (response["execution"] or {}).get("collected_data", {}),
        "messages": [
            {"from": sender, "text": without_secrets(text, state), "created_at": at.isoformat()}
            for sender, text, at in reversed(said)
        ],
        "url": (settings.SKILLENGINE_PUBLIC_URL or settings.SKILLENGINE_LIKELY_URL) + path,
    }


def _said_on_a_channel(turn: Turn) -> list[Said]:
    """Newest first. Turns lack what passed between the customer and a person before."""
    messages = ChannelMessage.objects.of(turn.organization_id).filter(
        conversation__specialist=turn.specialist_id, conversation__thread=turn.thread.name
    )
    if not (last := messages.filter(turn_id=turn.id).order_by("number").last()):
        return []
    # A message has no text until it has been taken and masked.
    said = messages.filter(number__lte=last.number, private=False).exclude(text="")
    rows = said.order_by("-number").values_list("sender", "text", "created_at")
    return list(rows[: limits.HAND_OVER_MESSAGES])


def _said_in_turns(last: Turn) -> Iterator[Said]:
    """Newest first."""
    turns = last.thread.turns.filter(number__lte=last.number).defer("trace").order_by("-number")
    for turn in turns[: limits.HAND_OVER_MESSAGES]:
        for message in reversed(turn.response["messages"]):
            yield "bot", message["text"], turn.created_at
        if text := turn.text.strip() or to_text(turn.request.get("choice", "")):
            yield "customer", text, turn.created_at

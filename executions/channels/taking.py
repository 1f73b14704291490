"""Takes a conversation's messages in order, as ordinary turns.

Each message has a job, which takes the first that waits. So a job takes one turn at most, and
those of a burst's later messages find nothing to do.
"""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID, uuid4

from django.utils import timezone

from executions.channels import replies
from executions.channels.bursts import Burst, next_burst, waiting_in
from executions.channels.hand_over_tool import enqueue_call_without_turn
from executions.channels.handing_over import UNANSWERED, bot_answers, thread_key, turns_key
from executions.channels.masking import masked_text
from executions.channels.messages import locked
from executions.channels.sending import find_conversation
from executions.models import Conversation, Turn
from executions.runtime import runner
from executions.runtime.alongside import StoredTurn
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.store import Row
from skills import metrics
from skills.catalog.live import catalog_of
from skills.jobs import queue
from skills.jobs.kinds import job
from skills.models import Specialist
from skills.models.plain_sql import PlainSql
from skills.services import turn
from skills.services.catalog import Catalog
from skills.services.errors import NotFound, ThreadBusy, ThreadErased, Unavailable
from skills.services.flow.thread import ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.text.masking import MASK

logger = logging.getLogger(__name__)

# After these, a refusal counts as a failure. A dead worker may hold a thread for a model's timeout.
_PATIENCE = {ThreadBusy: timedelta(minutes=10), Unavailable: timedelta(minutes=2)}
_STILL_WAITS = "SELECT 1 FROM executions_channelmessage WHERE id = :id AND status = 'received'"


def _give_up(specialist: Specialist, conversation_id: str) -> None:
    conversation = find_conversation(specialist, conversation_id)
    if not (conversation and (waiting := waiting_in(conversation))):
        return
    burst, text = Burst(conversation, waiting[:1]), MASK
    with suppress(Exception):  # reading it may be what fails
        text = masked_text(conversation, waiting[0], burst.messages[0])
    metrics.count_channel_message("unanswered")
    if not _is_for_the_bot(conversation):
        _keep_for_agents(burst, text)
        return

    def store(stored: StoredTurn) -> None:
        replies.store(burst, [text], stored.row["response"], stored.outcome.turn_context, None)

    try:  # as a turn if it can be, which ends the flow and calls the hand-over tool
        decide = partial(_decide, burst, partial(turn.hand_over, reason=UNANSWERED.reason))
        key = IdempotencyKey.of(None, "")
        runner.take_turn(thread_key(conversation), Message(text=""), key, decide, store)
    except Exception:
        logger.exception("A failed message could not be handed over in a turn")
        turn_context = _turn_context(conversation, Message(text=""), conversation.language)
        response: Row = dict.fromkeys(["id", "question_id", "execution"]) | {
            "messages": [{"text": turn_context.phrase("apology"), "choices": []}],
            "sources": [],
            "transfer": UNANSWERED.model_dump(),
        }
        with PlainSql().transaction():
            replies.store(burst, [text], response, turn_context, None)
            enqueue_call_without_turn(conversation, waiting[0].id)


@job(
    "take_messages",
    "Answering a channel's messages",
    is_urgent=True,
    at_once=96,  # more than may wait for one model and one tool together
    first_retry=timedelta(seconds=0.5),
    last_resort=_give_up,
)
def take_messages(specialist: Specialist, conversation_id: str) -> None:
    conversation = find_conversation(specialist, conversation_id)
    if not (conversation and (waiting := waiting_in(conversation))):
        return
    try:
        if _is_for_the_bot(conversation):
            _take(next_burst(conversation, waiting))
        else:
            burst = Burst(conversation, waiting[:1])
            _keep_for_agents(burst, masked_text(conversation, waiting[0], burst.messages[0]))
    except (NotFound, ThreadErased):
        if _still_waits(waiting[0].id):
            raise
    except (ThreadBusy, Unavailable) as refusal:
        patience = _PATIENCE[ThreadBusy if isinstance(refusal, ThreadBusy) else Unavailable]
        if timezone.now() - waiting[0].created_at > patience:
            raise
        raise queue.Later(refusal.retry_after) from None


def queue_turn(conversation: Conversation) -> None:
    """The conversation is locked."""
    owner, key = conversation.specialist_id, turns_key(conversation)
    queue.enqueue(take_messages, owner, key=key, conversation_id=conversation.id.hex)


def _is_for_the_bot(conversation: Conversation) -> bool:
    settings = catalog_of(conversation.specialist).settings
    return conversation.channel.enabled and bot_answers(conversation, settings, timezone.now())


def _take(burst: Burst) -> None:
    reply = runner.take_turn(
        thread_key(burst.conversation),
        burst.as_one(),
        burst.key,
        partial(_decide, burst, turn.decide),
        partial(replies.store_turn, burst),
        has_host=False,
    )
    body = reply.body
    if reply.is_replay:
        _catch_up(burst, body)
    metrics.count_turn(body["action"], is_replay=reply.is_replay, is_degraded=body["degraded"])
    metrics.count_channel_reply((timezone.now() - burst.stored[0].created_at).total_seconds())


def _decide(
    burst: Burst,
    decide: runner.Decide,
    catalog: Catalog,
    state: ThreadState,
    message: Message,
    now: datetime,
    turn_id: UUID,
) -> Outcome:
    # The thread has been read by now, so the runtime notices any erasure after this one check.
    if not _still_waits(burst.stored[0].id):
        raise NotFound("The message no longer waits.")
    catalog.require_loaded()
    if state.memory.proposal and not burst.last_question():
        # The message was sent before the customer was asked, so a yes in it is no consent.
        state = replace(state, memory=replace(state.memory, proposal=None, question_id=None))
    return decide(catalog, state, message, now, turn_id)


def _catch_up(burst: Burst, response: Row) -> None:
    """A dead worker's turn was stored by something else, such as the expiry of its run."""
    conversation = burst.conversation
    turns = Turn.objects.of(conversation.organization_id).filter(pk=response["id"])
    texts = list(turns.values_list("text", flat=True)) or [MASK]
    texts += [""] * (len(burst.stored) - 1)  # the first has all that was joined
    turn_context = _turn_context(conversation, burst.messages[-1], response["language"])
    with PlainSql().transaction():
        replies.store(burst, texts, response, turn_context, None)


def _keep_for_agents(burst: Burst, text: str) -> None:
    with locked(burst.conversation):
        replies.mark_taken(burst, [text], None)


def _turn_context(conversation: Conversation, message: Message, language: str) -> TurnContext:
    settings = catalog_of(conversation.specialist).settings
    language = language or settings.default_language
    return TurnContext(uuid4(), message, language, timezone.now(), settings)


def _still_waits(message_id: UUID) -> bool:
    return bool(PlainSql().run(_STILL_WAITS, {"id": message_id}))

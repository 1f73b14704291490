"""Stores what a turn means for its conversation: masked texts, replies and a hand-over."""

from typing import Any
from uuid import UUID

from executions.channels import handing_over
from executions.channels.bursts import Burst
from executions.channels.echoes import as_markdown
from executions.channels.messages import lock, save, say_all
from executions.models import ChannelMessage, Conversation
from executions.runtime.alongside import StoredTurn
from executions.runtime.store import Row
from skills.models.plain_sql import PlainSql
from skills.services import events
from skills.services.errors import NotFound
from skills.services.flow.turn_context import TurnContext
from skills.services.outcome import Outcome
from skills.services.text.masking import MASK

_TAKE = """
    UPDATE executions_channelmessage
    SET status = 'taken', sealed = '', text = :text, turn_id = :turn_id
    WHERE id = :id AND status = 'received' RETURNING id
"""
_ANSWERS = ("answer", "article", "model")


def store_turn(burst: Burst, turn: StoredTurn) -> None:
    outcome, texts = turn.outcome, [turn.row["text"]]
    turn_context = outcome.turn_context
    if len(burst.stored) > 1:
        texts = [
            MASK if turn_context.is_private else turn_context.mask(each.text, outcome.run)
            for each in burst.messages
        ]
    store(burst, texts, turn.row["response"], turn_context, outcome)


def store(
    burst: Burst,
    texts: list[str],
    response: Row,
    turn_context: TurnContext,
    outcome: Outcome | None,
) -> None:
    """In an open transaction. Raises `NotFound` if the messages are erased, or taken already."""
    conversation = lock(burst.conversation)
    turn_id = UUID(response["id"]) if response["id"] else None
    mark_taken(burst, texts, turn_id)
    replies = _replies(response, turn_context, outcome)
    conversation.language = turn_context.language
    if not handing_over.bot_answers(conversation, turn_context.settings, turn_context.now):
        # A person stepped in meanwhile. They see what the bot did, and the customer does not.
        replies = [{"text": each["text"], "private": True} for each in replies]
        handing_over.queue_dropping_questions(conversation)
    else:
        if response["transfer"]:
            handing_over.join_queue(conversation, response, turn_context.now)
        elif conversation.state == Conversation.State.CLOSED:
            conversation.state, conversation.agent = Conversation.State.BOT, ""
        if notice := handing_over.away_notice(conversation, turn_context):
            replies.insert(len(replies) if response["transfer"] else 0, {"text": notice})
    common = {
        "sender": ChannelMessage.Sender.BOT,
        "language": turn_context.language,
        "turn_id": turn_id,
    }
    say_all(conversation, [common | each for each in replies])
    save(conversation)


def mark_taken(burst: Burst, texts: list[str], turn_id: UUID | None) -> None:
    for message, text in zip(burst.stored, texts, strict=True):
        if not PlainSql().run(_TAKE, {"id": message.id, "text": text, "turn_id": turn_id}):
            raise NotFound("The message no longer waits.")


def _replies(
    response: Row, turn_context: TurnContext, outcome: Outcome | None
) -> list[dict[str, Any]]:
    replies = [dict(each) for each in response["messages"]]
    if outcome:
        for each in replies:
            each["markdown"] = as_markdown(each["text"], outcome)
    if outcome and (rated := _rated(outcome)) is not None:
        replies[rated]["can_be_rated"] = True
        replies[rated]["sources"] = response["sources"]  # "I'm not sure" draws on none
    if not (replies := [each for each in replies if each["text"].strip()]):
        phrase = turn_context.phrase("handing_over" if response["transfer"] else "not_sure")
        replies = [{"text": phrase, "choices": []}]
    for each in replies:
        if each["choices"] or each is replies[-1]:
            each["question_id"] = response["question_id"] or ""
    return replies


def _rated(outcome: Outcome) -> int | None:
    """The place of the message that answers a question, or that ends a flow."""
    if outcome.transfer:
        return None
    said = 0
    for event in outcome.events:
        if isinstance(event, events.Replied) and event.by in _ANSWERS and not outcome.move:
            return said
        said += isinstance(event, events.Said)
    if not (outcome.run and outcome.run.end_reason == "finished"):
        return None
    plain = [place for place, each in enumerate(outcome.all(events.Said)) if not each.choices]
    return plain[-1] if plain else None

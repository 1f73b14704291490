"""Takes a conversation's messages in order, as ordinary turns."""

from django.utils import timezone

from executions.channels.messages import locked, say
from executions.models import ChannelMessage, Conversation, Turn
from executions.runtime import runner
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.store import Row, ThreadKey
from skills.encryption import unseal
from skills.jobs.kinds import job
from skills.models import Specialist
from skills.services.message import Message

State, Status = Conversation.State, ChannelMessage.Status


@job("take_messages", "Answering a channel's messages")
def take_messages(specialist: Specialist, conversation_id: str) -> None:
    messages = ChannelMessage.objects.of(specialist.organization_id)
    waiting = messages.filter(conversation=conversation_id, status=Status.RECEIVED)
    while stored := waiting.order_by("number").first():
        _take(stored.conversation, stored)


def _take(conversation: Conversation, stored: ChannelMessage) -> None:
    message = Message.model_validate(unseal(stored.sealed))
    response, text = None, message.text
    if conversation.state in (State.BOT, State.CLOSED):
        where = ThreadKey(stored.organization_id, conversation.specialist_id, conversation.thread)
        key = IdempotencyKey.of(stored.external_id, message.text, message.choice)
        response = runner.take_turn(where, message, key).body
        text = Turn.objects.of(stored.organization_id).get(pk=response["id"]).text
    with locked(conversation) as conversation:
        stored.status, stored.sealed, stored.text = Status.TAKEN, "", text
        stored.save()
        if response:
            _reply(conversation, response)


def _reply(conversation: Conversation, response: Row) -> None:
    conversation.state, conversation.language = State.BOT, response["language"]
    for each in response["messages"]:
        is_last = each is response["messages"][-1]
        say(
            conversation,
            sender=ChannelMessage.Sender.BOT,
            text=each["text"],
            choices=each["choices"],
            question_id=(is_last and response["question_id"]) or "",
            sources=response["sources"] if is_last else [],
            language=response["language"],
            turn_id=response["id"],
            can_be_rated=is_last and response["action"] in ("end", "reply"),
        )
    if transfer := response["transfer"]:
        conversation.state, conversation.waiting_since = State.WAITING, timezone.now()
        conversation.priority, conversation.team = transfer["priority"], transfer["team"] or ""
        conversation.reason = transfer["reason"]
        conversation.collected_data = (response["execution"] or {}).get("collected_data", {})

"""Masks what is written with no turn, by what its thread knows of secrets."""

from dataclasses import replace
from uuid import uuid4

from django.utils import timezone

from executions.channels.handing_over import thread_key
from executions.models import ChannelMessage, Conversation
from executions.runtime import state_rows, store
from executions.runtime.finishing import catalog_of
from skills.models.plain_sql import PlainSql
from skills.services.brain.history import without_secrets
from skills.services.flow.secret_memory import codes_in, secrets_in
from skills.services.flow.thread import ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.text.masking import mask_cards

_PREVIOUS = """
    conversation_id = :id AND sender = 'customer' AND number < :number ORDER BY number DESC LIMIT 1
"""


def masked_text(conversation: Conversation, stored: ChannelMessage, message: Message) -> str:
    thread = store.read(thread_key(conversation), None)
    catalog = catalog_of(thread)
    state = state_rows.state_of(thread, catalog)
    place = {"id": conversation.id, "number": stored.number}
    previous = PlainSql().first(ChannelMessage, _PREVIOUS, place)
    if previous is None or previous.turn_id:
        secrets = secrets_in(message, state)
    else:
        secrets = secrets_in(message, _no_longer_asking(state))
        codes = codes_in(message.text) if state.awaits_secret else []
        own = state.run.secrets if state.run else []
        secrets = replace(secrets, suspected=[*secrets.suspected, *codes, *own])
    now = timezone.now()
    return TurnContext.of(catalog, state, uuid4(), message, "", now, secrets).shown_text(state.run)


def masked_for_agent(conversation: Conversation, text: str) -> str:
    """An agent's reply or note, which may repeat what the customer has said elsewhere."""
    thread = store.read(thread_key(conversation), None)
    state = state_rows.state_of(thread, catalog_of(thread))
    return str(mask_cards(without_secrets(text, state)))


def _no_longer_asking(state: ThreadState) -> ThreadState:
    """Only the first message after a turn may answer it. Or an agent could read no later one."""
    turns = max(state.memory.turns_since_secret, 1)
    memory = replace(state.memory, awaits_secret=False, turns_since_secret=turns)
    return replace(state, run=None, memory=memory)

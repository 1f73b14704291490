"""A thread's last messages as a language model is given them: from stored turns, so masked."""

from collections.abc import Iterator
from itertools import islice

from pydantic_core import from_json

from executions.runtime.store import ThreadSnapshot
from skills.models.plain_sql import PlainSql
from skills.services.brain.calls import HistoryMessage
from skills.services.flow.placeholders import to_text
from skills.services.flow.secret_memory import secrets_in
from skills.services.flow.thread import ThreadState
from skills.services.message import Message
from skills.services.text.masking import mask

MESSAGE_CHARS = 4_000
TOTAL_CHARS = 24_000

_LAST_TURNS = """
    SELECT text, request, response FROM executions_turn WHERE thread_id = :thread_id
    ORDER BY number DESC LIMIT :count
"""


def history_of(thread: ThreadSnapshot, state: ThreadState, length: int) -> list[HistoryMessage]:
    """At most `length` messages, oldest first."""
    kept, room = [], TOTAL_CHARS
    for message in islice(_newest_first(thread, length), length):
        text = without_secrets(message.text, state)
        text = text if len(text) <= MESSAGE_CHARS else text[: MESSAGE_CHARS - 1] + "…"
        if (room := room - len(text)) < 0:
            break
        kept.append(HistoryMessage(message.role, text))
    return kept[::-1]


def _newest_first(thread: ThreadSnapshot, turns: int) -> Iterator[HistoryMessage]:
    for row in PlainSql().run(_LAST_TURNS, {"thread_id": thread.id, "count": turns}):
        if reply := from_json(row["response"])["reply"]:
            yield HistoryMessage("assistant", reply)
        if text := row["text"].strip() or to_text(from_json(row["request"]).get("choice", "")):
            yield HistoryMessage("customer", text)


def without_secrets(text: str, state: ThreadState) -> str:
    """A customer may have written a secret before it was asked for, when nothing masked it."""
    if not state.memory.secret_digests:
        return text
    return str(mask(text, secrets_in(Message.model_construct(text=text), state).known))

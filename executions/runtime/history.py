"""A thread's last messages as a language model is given them: from stored turns, so masked."""

from collections.abc import Iterator

from pydantic_core import from_json

from executions.runtime.store import ThreadSnapshot
from skills.models.plain_sql import PlainSql
from skills.services.brain.calls import HistoryMessage
from skills.services.brain.history import bounded
from skills.services.flow.placeholders import to_text
from skills.services.flow.thread import ThreadState

_LAST_TURNS = """
    SELECT text, request, response FROM executions_turn WHERE thread_id = :thread_id
    ORDER BY number DESC LIMIT :count
"""


def history_of(thread: ThreadSnapshot, state: ThreadState, length: int) -> list[HistoryMessage]:
    """At most `length` messages, oldest first."""
    return bounded(_newest_first(thread, length), state, length)


def _newest_first(thread: ThreadSnapshot, turns: int) -> Iterator[HistoryMessage]:
    for row in PlainSql().run(_LAST_TURNS, {"thread_id": thread.id, "count": turns}):
        if reply := from_json(row["response"])["reply"]:
            yield HistoryMessage("assistant", reply)
        if text := row["text"].strip() or to_text(from_json(row["request"]).get("choice", "")):
            yield HistoryMessage("customer", text)

"""Gives a visitor each message of their conversation once.

A visitor's own message cannot be shown until its turn has masked it, and an agent may reply
meanwhile. So a cursor has two places, and only the one in the visitor's own messages waits.
"""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from executions.channels.web.bodies import ChatMessage, ChatPage
from executions.channels.web.chats import Progress
from executions.models import ChannelMessage, Conversation
from skills.models.plain_sql import PlainSql
from skills.services import limits
from skills.services.errors import Invalid

_START = "0"
_CURSOR = re.compile(r"([0-9a-f]{8})-([0-9]{1,18})-([0-9]{1,18})")
# One statement, so that the state, the messages and what still waits are of one moment.
_READ = """
    WITH waiting AS (
        SELECT MIN(number) AS number FROM executions_channelmessage
        WHERE conversation_id = :conversation AND number > :own AND status = 'received'
    )
    SELECT c.state, c.last_number, waiting.number AS first_waiting,
           m.id, m.number, m.sender, m.text, m.choices, m.question_id, m.sources, m.language,
           m.markdown, m.can_be_rated, m.helpful, m.external_id, m.created_at
    FROM executions_conversation c
    CROSS JOIN waiting
    LEFT JOIN executions_channelmessage m
        ON m.conversation_id = c.id AND m.number > :own AND NOT m.private
        AND CASE WHEN m.sender = 'customer'
            THEN waiting.number IS NULL OR m.number < waiting.number
            ELSE m.number > :replies END
    WHERE c.id = :conversation
    ORDER BY m.number
    LIMIT :most
"""


@dataclass(frozen=True)
class Cursor:
    conversation: str = ""  # numbers start again in the one that follows an erasure
    own: int = 0  # never past `replies`
    replies: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        if text in ("", _START):
            return cls()
        if not (found := _CURSOR.fullmatch(text)):
            raise Invalid.at("after", "This must be the cursor of an earlier answer.")
        return cls(found[1], int(found[2]), int(found[3]))

    def __str__(self) -> str:
        return f"{self.conversation}-{self.own}-{self.replies}" if self.conversation else _START


def read(progress: Progress | None, after: Cursor) -> ChatPage:
    name = progress.conversation_id.hex[:8] if progress else ""
    restarted = after.conversation not in ("", name)
    if after.conversation != name:
        after = Cursor(name)
    if progress is None:
        return _nothing_new(after, Conversation.State.BOT, restarted)
    if after.own >= progress.last_number:
        return _nothing_new(after, progress.state, restarted)

    places = {"own": after.own, "replies": after.replies, "most": limits.CHAT_PAGE + 1}
    rows = PlainSql().run(_READ, {"conversation": progress.conversation_id, **places})
    if not rows:  # erased this moment
        return read(None, after)
    has_more, first_waiting = len(rows) > limits.CHAT_PAGE, rows[0]["first_waiting"]
    results = [_shown(row) for row in rows[: limits.CHAT_PAGE] if row["id"]]
    reached = results[-1].number if has_more else rows[0]["last_number"]
    own = min(reached, first_waiting - 1) if first_waiting else reached
    return ChatPage(
        results=results,
        cursor=str(Cursor(name, own, max(reached, after.replies))),
        state=rows[0]["state"],
        reply_due=first_waiting is not None,
        has_more=has_more,
        restarted=restarted,
    )


def _nothing_new(cursor: Cursor, state: Any, restarted: bool) -> ChatPage:
    return ChatPage(
        results=[],
        cursor=str(cursor),
        state=str(state),
        reply_due=False,
        has_more=False,
        restarted=restarted,
    )


def _shown(row: dict[str, Any]) -> ChatMessage:
    """`ChatMessage` drops every column and key that it does not name."""
    is_own = row["sender"] == ChannelMessage.Sender.CUSTOMER
    created_at: datetime = row["created_at"]  # SQLite's has no zone
    return ChatMessage.model_validate(
        row
        | {
            "from": row["sender"],
            "markdown": row["markdown"] or None,
            "choices": json.loads(row["choices"]),
            "sources": json.loads(row["sources"]),
            "question_id": row["question_id"] or None,
            "language": row["language"] or None,
            "message_id": row["external_id"] if is_own else None,
            "created_at": created_at if created_at.tzinfo else created_at.replace(tzinfo=UTC),
        }
    )

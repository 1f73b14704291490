"""How much of a thread's past a language model is given."""

from collections.abc import Iterable
from itertools import islice

from skills.services.brain.calls import HistoryMessage
from skills.services.flow.secret_memory import secrets_in
from skills.services.flow.thread import ThreadState
from skills.services.message import Message
from skills.services.text.masking import mask
from skills.services.text.shortening import shortened

MESSAGE_CHARS = 4_000
TOTAL_CHARS = 24_000


def bounded(
    newest_first: Iterable[HistoryMessage], state: ThreadState, length: int
) -> list[HistoryMessage]:
    """At most `length` messages, oldest first."""
    kept, room = [], TOTAL_CHARS
    for message in islice(newest_first, length):
        text = shortened(without_secrets(message.text, state), MESSAGE_CHARS)
        if (room := room - len(text)) < 0:
            break
        kept.append(HistoryMessage(message.role, text))
    return kept[::-1]


def without_secrets(text: str, state: ThreadState) -> str:
    """A customer may have written a secret before it was asked for, when nothing masked it."""
    if not state.memory.secret_digests:
        return text
    return str(mask(text, secrets_in(Message.model_construct(text=text), state).known))

"""One request at a time on a thread. Those that must wait are taken in the order they came."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from django.db import DatabaseError

from executions.runtime import capacity, store
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.store import ThreadKey, ThreadSnapshot, WriteConflict
from skills.models.plain_sql import release_connection
from skills.services.errors import ThreadBusy

WAIT_SECONDS = 10.0
MOST_SECONDS_BEHIND_A_MODEL = 300.0
_POLL_SECONDS = 0.05
_SLOW_POLL_SECONDS = 0.25  # far back in the queue, or once it is clear that a model is slow

T = TypeVar("T")


def when_free(
    thread_key: ThreadKey, message_id: str | None, attempt: Callable[[ThreadSnapshot, bool], T]
) -> T:
    """Give `attempt` the thread once it is this request's turn, and again after a write conflict.

    It is also told whether the thread has been written since the request came.
    If the thread is erased meanwhile, the request is refused, so that it cannot bring it back.
    """
    began = time.monotonic()
    deadline, pause = began + WAIT_SECONDS, _POLL_SECONDS
    first = ticket = None
    with ExitStack() as place:
        while (patience := deadline - time.monotonic()) > 0:
            thread = store.read(thread_key, message_id)
            first = first or thread
            first.require_not_erased(thread.last_erasure)
            if thread.repeat or not (thread.is_leased or _is_anyone_ahead(thread, ticket)):
                with suppress(WriteConflict):
                    return attempt(thread, thread.token != first.token)
                continue
            if ticket is None:
                with suppress(WriteConflict):
                    ticket = place.enter_context(_in_queue(thread, patience))
            elif patience < WAIT_SECONDS / 2 and _is_with_a_model(thread):
                deadline = min(time.monotonic() + WAIT_SECONDS, began + MOST_SECONDS_BEHIND_A_MODEL)
                store.stay_in_queue(ticket, WAIT_SECONDS)
                pause = _SLOW_POLL_SECONDS
            release_connection()
            time.sleep(max(pause, min(_POLL_SECONDS * _ahead(thread, ticket), _SLOW_POLL_SECONDS)))
    raise ThreadBusy("Another message on this thread is still being handled.")


def _is_with_a_model(thread: ThreadSnapshot) -> bool:
    """Whether the turn that holds the thread has a model decide or write."""
    checkpoint = Checkpoint.unsealed(thread.sealed_turn)
    return thread.is_leased and (checkpoint is None or checkpoint.writing is not None)


def _is_anyone_ahead(thread: ThreadSnapshot, ticket: int | None) -> bool:
    return thread.first_ticket is not None and (ticket is None or thread.first_ticket < ticket)


def _ahead(thread: ThreadSnapshot, ticket: int | None) -> int:
    """At most so many are ahead, since all threads share the tickets' numbers."""
    return ticket - thread.first_ticket if ticket and thread.first_ticket else 0


@contextmanager
def _in_queue(thread: ThreadSnapshot, seconds: float) -> Iterator[int]:
    with capacity.waiting(thread.key.organization_id):
        ticket = store.join_queue(thread, seconds)
        try:
            yield ticket
        finally:
            # The turn may be stored by now, and a ticket that stays behind lapses by itself.
            with suppress(DatabaseError):
                store.leave_queue(thread, ticket)

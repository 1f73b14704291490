"""One request at a time on a thread. Those that must wait are taken in the order they came."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from django.db import DatabaseError

from executions.runtime import capacity, store
from executions.runtime.store import ThreadKey, ThreadSnapshot, WriteConflict
from skills.services.errors import ThreadBusy

WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.05

T = TypeVar("T")


def when_free(
    thread_key: ThreadKey, message_id: str | None, attempt: Callable[[ThreadSnapshot], T]
) -> T:
    """Give `attempt` the thread once it is this request's turn, and again after a write conflict.

    If the thread is erased meanwhile, the request is refused, so that it cannot bring it back.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    first = ticket = None
    with ExitStack() as place:
        while (patience := deadline - time.monotonic()) > 0:
            thread = store.read(thread_key, message_id)
            first = first or thread
            first.require_not_erased(thread.last_erasure)
            if thread.repeat or not (thread.is_leased or _is_anyone_ahead(thread, ticket)):
                with suppress(WriteConflict):
                    return attempt(thread)
                continue
            if ticket is None:
                with suppress(WriteConflict):
                    ticket = place.enter_context(_in_queue(thread, patience))
            capacity.release_connection()
            time.sleep(_POLL_SECONDS)
    raise ThreadBusy("Another message on this thread is still being handled.")


def _is_anyone_ahead(thread: ThreadSnapshot, ticket: int | None) -> bool:
    return thread.first_ticket is not None and (ticket is None or thread.first_ticket < ticket)


@contextmanager
def _in_queue(thread: ThreadSnapshot, seconds: float) -> Iterator[int]:
    with capacity.waiting():
        ticket = store.join_queue(thread, seconds)
        try:
            yield ticket
        finally:
            # The turn may be stored by now, and a ticket that stays behind lapses by itself.
            with suppress(DatabaseError):
                store.leave_queue(thread, ticket)

"""Shares out a worker's threads, so that waiting and slow tools never take them all."""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from django.db import connection

from skills.services.errors import ThreadBusy, Unavailable

THREADS_PER_WORKER = 80
MOST_WAITING = 24
MOST_CALLING = 40
MOST_CALLING_ONE_TOOL = 24  # so that one hanging tool leaves room for the others
WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.05

_changed = threading.Condition()
_lines: dict[Hashable, list["Place"]] = {}
_calling: Counter[Hashable] = Counter()


def release_connection() -> None:
    """Hand the database connection back to the pool before a long wait."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()


@contextmanager
def calling(tool: Hashable) -> Iterator[None]:
    with _changed:
        if _calling.total() >= MOST_CALLING or _calling[tool] >= MOST_CALLING_ONE_TOOL:
            raise Unavailable("Too many tool calls are under way. Nothing was done; try again.")
        _calling[tool] += 1
    try:
        yield
    finally:
        with _changed:
            _calling[tool] -= 1
            if not _calling[tool]:
                del _calling[tool]


class Place:
    """A request's place in this worker's line for one thread. It joins only if it has to wait."""

    def __init__(self, thread: Hashable) -> None:
        self._thread = thread
        self._deadline = time.monotonic() + WAIT_SECONDS
        self._in_line = False

    def __enter__(self) -> "Place":
        return self

    def __exit__(self, *_: object) -> None:
        if self._in_line:
            with _changed:
                _lines[self._thread].remove(self)
                if not _lines[self._thread]:
                    del _lines[self._thread]
                _changed.notify_all()

    @property
    def is_next(self) -> bool:
        with _changed:
            return _lines.get(self._thread, [self])[0] is self

    def check_patience(self) -> None:
        if time.monotonic() > self._deadline:
            raise ThreadBusy("Another message on this thread is still being handled.")

    def wait(self) -> None:
        self.check_patience()
        release_connection()
        with _changed:
            if not self._in_line:
                if sum(map(len, _lines.values())) >= MOST_WAITING:
                    raise ThreadBusy("Another message on this thread is being handled.")
                _lines.setdefault(self._thread, []).append(self)
                self._in_line = True
            _changed.wait(_POLL_SECONDS)

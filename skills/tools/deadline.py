"""One deadline for a whole call.

A name lookup or a Python function cannot be interrupted, and a socket's timeout starts again with
every byte. So the work runs on a thread that the caller can walk away from.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import TypeVar

from skills.tools.errors import TIMED_OUT, TOO_MANY, CallFailed

T = TypeVar("T")


@dataclass(frozen=True)
class Deadline:
    at: float  # on the monotonic clock

    def seconds_left(self) -> float:
        left = self.at - time.monotonic()
        if left <= 0:
            raise CallFailed(TIMED_OUT)
        return left


class Threads:
    """At most `size` at once, abandoned ones included. Unlike an executor's, none delays exit."""

    def __init__(self, size: int) -> None:
        self._free = threading.BoundedSemaphore(size)

    def run(self, work: Callable[[], T], deadline: Deadline) -> T:
        seconds = deadline.seconds_left()
        if not self._free.acquire(blocking=False):
            raise CallFailed(TOO_MANY)
        outcome: Future[T] = Future()
        thread = threading.Thread(target=self._work, args=(work, outcome), name="tool", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system has no thread to give
            self._free.release()
            raise
        if not wait([outcome], seconds).done:
            raise CallFailed(TIMED_OUT, outcome_unknown=True)
        return outcome.result()

    def _work(self, work: Callable[[], T], outcome: Future[T]) -> None:
        try:
            try:
                result = work()
            finally:
                self._free.release()
        except Exception as error:
            outcome.set_exception(error)
        except BaseException as error:  # a function's sys.exit() must not end the caller
            stopped = RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
            outcome.set_exception(stopped)
        else:
            outcome.set_result(result)

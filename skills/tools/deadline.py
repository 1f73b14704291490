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

from skills.fairness import seats
from skills.fairness.seats import Tenant
from skills.fairness.shares import Shares
from skills.models.plain_sql import release_connection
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
    """At most `size` at once for a tenant, abandoned ones included. None of them delays exit."""

    def __init__(self, size: int) -> None:
        self._shares = Shares(2 * size)

    def run(self, work: Callable[[], T], deadline: Deadline) -> T:
        seconds, tenant = deadline.seconds_left(), seats.current_tenant()
        if not self._shares.take(tenant):
            raise CallFailed(TOO_MANY)
        outcome: Future[T] = Future()
        arguments = work, outcome, tenant
        thread = threading.Thread(target=self._work, args=arguments, name="tool", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system has no thread to give
            self._shares.give_back(tenant)
            raise
        release_connection()
        if not wait([outcome], seconds).done:
            raise CallFailed(TIMED_OUT, outcome_unknown=True)
        return outcome.result()

    def _work(self, work: Callable[[], T], outcome: Future[T], tenant: Tenant) -> None:
        try:
            try:
                result = work()
            finally:
                self._shares.give_back(tenant)
        except Exception as error:
            outcome.set_exception(error)
        except BaseException as error:  # a function's sys.exit() must not end the caller
            stopped = RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
            outcome.set_exception(stopped)
        else:
            outcome.set_result(result)

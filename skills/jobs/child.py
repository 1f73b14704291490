"""Runs heavy work in a child process, where it takes neither the GIL nor memory from turns.

A child does one call at a time, at low priority, and ends when it has been idle for a while. It
reads calls from its standard input and exits when that closes, so it cannot outlive the worker. It
has Django's settings, but no models and no database.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import LifoQueue
from typing import Any, BinaryIO, TypeVar, cast

from django.db import connection

from skills.fairness import seats
from skills.fairness.slots import SlotsByTenant
from skills.services.errors import Unavailable

logger = logging.getLogger(__name__)

T = TypeVar("T")

_IDLE_SECONDS = 60  # long enough that someone who is editing examples waits for only one start
_MOST_SECONDS = 600
_CHILDREN = 2
_NICENESS = 5  # not the lowest priority, at which a busy server would never finish a publish


class ChildFailed(Exception):
    """Its message quotes nothing of the call's input."""


class ChildKilled(ChildFailed, Unavailable):
    """It says nothing about the input, so a request that waited for it may be sent again."""


class Child:
    def __init__(self, most_seconds: float | None = None) -> None:
        self._most_seconds = most_seconds
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = _start()
            process = self._process
            assert process.stdin and process.stdout
            self._after(self._most_seconds or _MOST_SECONDS, process.kill)
            try:
                process.stdin.write(pickle.dumps((function, arguments)))
                process.stdin.flush()
                result, error, stack = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
                raise ChildKilled(
                    "A child process was killed, perhaps for lack of memory."
                ) from None
            self._after(_IDLE_SECONDS, self.stop)
        if error:
            logger.error("The child process raised %s:\n%s", error, stack)
            raise ChildFailed(error)
        return cast(T, result)

    def stop(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()  # closes the pipes and reaps it
            self._process = None

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, action)
        self._timer.daemon = True
        self._timer.start()


class Children:
    """A tenant has one at a time, so that another's work does not queue behind its own."""

    def __init__(self, most_seconds: float | None = None) -> None:
        self._slots = SlotsByTenant(1)
        self._idle: LifoQueue[Child] = LifoQueue()  # the last one used is the one that is running
        for _ in range(_CHILDREN):
            self._idle.put(Child(most_seconds))

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        with _waiting(), self._slots.mine():
            child = self._idle.get()
            try:
                return child.call(function, *arguments)
            finally:
                self._idle.put(child)


_child: Children | None = None


def enable() -> None:
    global _child
    _child = Children()


def call(function: Callable[..., T], *arguments: object) -> T:
    """Call a top-level function in a child, or right here in a command, which has no turns."""
    return _child.call(function, *arguments) if _child else function(*arguments)


def call_apart(most_seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """The same in a child of its own, so that other calls do not queue behind long work."""
    if _child is None:
        return function(*arguments)
    own = Child(most_seconds)
    try:
        with _waiting():
            return own.call(function, *arguments)
    finally:
        own.stop()


@contextmanager
def _waiting() -> Iterator[None]:
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()  # back to the pool
    with seats.vacated():
        yield


def _start() -> "subprocess.Popen[bytes]":
    """Not a fork, which is unsafe beside threads and would inherit the server's sockets."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # whatever a library prints there would bypass the log's rules
        process_group=0,  # so that Ctrl+C lets a publish that is under way finish
    )
    with suppress(OSError):  # when memory runs out, Linux should kill the child and not a worker
        Path(f"/proc/{process.pid}/oom_score_adj").write_text("1000")
    return process


def _answer_calls() -> None:
    """The main thread keeps reading during a call, so it sees at once if the worker dies."""
    os.nice(_NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that is printed gets among the answers
    caller = ThreadPoolExecutor(1)
    try:
        while True:
            caller.submit(_answer, answers, *pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(answers: BinaryIO, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    try:
        answer = pickle.dumps((function(*arguments), "", ""))
    except Exception as error:
        stack = "".join(traceback.format_tb(error.__traceback__))
        answer = pickle.dumps((None, type(error).__name__, stack))
    answers.write(answer)
    answers.flush()


if __name__ == "__main__":
    _answer_calls()

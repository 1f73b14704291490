"""Shares out a worker's threads, so that waiting and slow calls never take them all."""

import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager

from skills.services.errors import Refusal, ThreadBusy, Unavailable

THREADS_PER_WORKER = 160
MOST_WAITING = 24
MOST_CALLING = 40
MOST_CALLING_ONE_TOOL = 24  # so that one hanging tool leaves room for the others
MOST_CALLING_MODELS = 80
MOST_CALLING_ONE_MODEL = 64

_lock = threading.Lock()
_taken: Counter[Hashable] = Counter()


def waiting() -> AbstractContextManager[None]:
    refusal = ThreadBusy("Another message on this thread is being handled.")
    return _share({"waiting": MOST_WAITING}, refusal)


def calling(tool: Hashable) -> AbstractContextManager[None]:
    refusal = Unavailable("Too many tool calls are under way. Nothing was done; try again.")
    return _share({"calling": MOST_CALLING, ("calling", tool): MOST_CALLING_ONE_TOOL}, refusal)


def calling_model(model: Hashable) -> AbstractContextManager[None]:
    refusal = Unavailable("Too many model calls are under way, so this one was not made.")
    return _share({"models": MOST_CALLING_MODELS, model: MOST_CALLING_ONE_MODEL}, refusal)


@contextmanager
def _share(limits: dict[Hashable, int], refusal: Refusal) -> Iterator[None]:
    global _taken
    wanted = Counter(limits.keys())
    with _lock:
        if any(_taken[name] >= most for name, most in limits.items()):
            raise refusal
        _taken += wanted
    try:
        yield
    finally:
        with _lock:
            _taken -= wanted

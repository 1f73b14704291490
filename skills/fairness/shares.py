"""Counts who holds how many of something scarce, such as the threads that may wait for tools."""

import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager


class Shares:
    """An owner gets another only while it holds fewer than are free.

    So one owner can take half, a second half of the rest, and a newcomer finds some left.
    """

    def __init__(self, size: int, most_each: int | None = None) -> None:
        self.size = size
        self._most_each = most_each or size
        self._held: Counter[Hashable] = Counter()
        self._taken = 0
        self._lock = threading.Lock()

    def has_room(self, owner: Hashable) -> bool:
        return self._held[owner] < min(self.size - self._taken, self._most_each)

    def take(self, owner: Hashable) -> bool:
        with self._lock:
            if not self.has_room(owner):
                return False
            self._held[owner] += 1
            self._taken += 1
            return True

    def give_back(self, owner: Hashable) -> None:
        with self._lock:
            self._taken -= 1
            self._held[owner] -= 1
            if not self._held[owner]:
                del self._held[owner]

    @contextmanager
    def holding(self, owner: Hashable, refusal: Exception) -> Iterator[None]:
        if not self.take(owner):
            raise refusal
        try:
            yield
        finally:
            self.give_back(owner)

"""A cache that one organization cannot empty of the others' entries."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

V = TypeVar("V")


class FairCache(Generic[V]):
    """When it is full, the owner that holds the most loses its least recently used entry."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._entries: dict[Hashable, OrderedDict[Hashable, tuple[V, int]]] = {}
        self._held: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def get(self, owner: Hashable, key: Hashable) -> V | None:
        with self._lock:
            if key not in (entries := self._entries.get(owner, OrderedDict())):
                return None
            entries.move_to_end(key)
            return entries[key][0]

    def put(self, owner: Hashable, key: Hashable, value: V, size: int) -> None:
        """An entry counts for half of the cache at most, so even the largest is kept."""
        size = min(size, self.size // 2)
        with self._lock:
            if key in self._entries.get(owner, ()):
                self._drop(owner, key)
            while self._held.total() + size > self.size:
                largest = max(self._held, key=lambda o: self._held[o] + (size if o == owner else 0))
                self._drop(largest, next(iter(self._entries[largest])))
            self._entries.setdefault(owner, OrderedDict())[key] = value, size
            self._held[owner] += size

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._held.clear()

    def _drop(self, owner: Hashable, key: Hashable) -> None:
        self._held[owner] -= self._entries[owner].pop(key)[1]
        if not self._entries[owner]:
            del self._entries[owner], self._held[owner]

"""A tenant's requests wait for a seat in a line of their own, in the order in which they came."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from skills.fairness import seats
from skills.fairness.seats import Seat, Tenant
from skills.services import limits
from skills.services.errors import Unavailable

_KIND = "request"
_TOO_MANY = "Too many requests are waiting. Nothing was done; try again."

_lock = threading.Lock()
_lines: dict[Tenant, deque[threading.Condition]] = {}


@contextmanager
def seated(tenant: Tenant, most_seconds: float = limits.WAIT_FOR_SEAT_SECONDS) -> Iterator[None]:
    """Raises `Unavailable` if there is no seat in time."""
    with _lock:
        if tenant in _lines or not seats.has_room(tenant, _KIND):
            _wait_in_line(tenant, most_seconds)
        seat = Seat(tenant, _KIND, partial(_on_free_seat, tenant))
    with seat.occupied():
        yield


def _wait_in_line(tenant: Tenant, most_seconds: float) -> None:
    line, place = _lines.setdefault(tenant, deque()), threading.Condition(_lock)
    line.append(place)
    deadline = time.monotonic() + most_seconds
    try:
        while not ((is_first := line[0] is place) and seats.has_room(tenant, _KIND)):
            if (left := deadline - time.monotonic()) <= 0:
                raise Unavailable(_TOO_MANY)
            place.wait(seats.HEAD_START_SECONDS if is_first else left)  # time alone can make room
    finally:
        line.remove(place)
        if line:
            line[0].notify()
        else:
            del _lines[tenant]


def _on_free_seat(tenant: Tenant) -> None:
    with _lock:
        if line := _lines.get(tenant):
            line[0].notify()

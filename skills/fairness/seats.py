"""Shares out the interpreter. It is split evenly among threads, so a flood would get nearly all.

A request or a job holds a seat while it works, and leaves it to wait for something outside. Whoever
starts work asks `has_room` first.
"""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SEATS = 8  # of one tenant, for its requests and again for its jobs
# While others are at work, a tenant starts its next piece when the last has ended or is this old.
HEAD_START_SECONDS = 0.03
_REMEMBERED_SECONDS = 0.1  # that another tenant was at work
# A turn lets go of the GIL at each statement, and long work then keeps it for a whole interval.
# A short interval costs CPU, so it is used only beside another tenant's long work.
_LONG_SECONDS = 0.1
_USUAL_INTERVAL, _SHORT_INTERVAL = sys.getswitchinterval(), 0.0002

Tenant = Hashable  # an organization's id; for what belongs to none, None or a name

_current: ContextVar["Seat | None"] = ContextVar("seat", default=None)
_lock = threading.Lock()
_since: dict["Seat", float] = {}
_left_at: dict[Tenant, float] = {}  # the last two tenants to leave a seat


class Seat:
    def __init__(self, tenant: Tenant, kind: str, on_leaving: Callable[[], object]) -> None:
        self.tenant, self.kind, self._on_leaving = tenant, kind, on_leaving
        self.take()

    def take(self) -> None:
        with _lock:
            _since[self] = now = time.monotonic()
            is_beside_long_work = any(
                now - at > _LONG_SECONDS and seat.tenant != self.tenant
                for seat, at in _since.items()
            )
        sys.setswitchinterval(_SHORT_INTERVAL if is_beside_long_work else _USUAL_INTERVAL)

    def leave(self) -> bool:
        """Says whether it was held."""
        with _lock:
            if _since.pop(self, None) is None:
                return False
            _left_at.pop(self.tenant, None)
            _left_at[self.tenant] = time.monotonic()
            if len(_left_at) > 2:
                del _left_at[next(iter(_left_at))]
        self._on_leaving()
        return True

    @contextmanager
    def occupied(self) -> Iterator[None]:
        """By the thread that does the work."""
        outside = _current.set(self)
        try:
            yield
        finally:
            _current.reset(outside)
            self.leave()


def has_room(tenant: Tenant, kind: str) -> bool:
    now = time.monotonic()
    with _lock:
        own = [at for seat, at in _since.items() if (seat.tenant, seat.kind) == (tenant, kind)]
        if not own:
            return True
        has_company = any(seat.tenant != tenant for seat in _since) or any(
            other != tenant and now - at < _REMEMBERED_SECONDS for other, at in _left_at.items()
        )
    return len(own) < SEATS and not (has_company and now - own[-1] < HEAD_START_SECONDS)


def current_tenant() -> Tenant:
    seat = _current.get()
    return seat.tenant if seat else None


def leave() -> None:
    """Before a wait, after which little is left to do."""
    if seat := _current.get():
        seat.leave()


@contextmanager
def vacated() -> Iterator[None]:
    """For a wait in the middle of long work."""
    seat = _current.get()
    was_held = seat and seat.leave()
    try:
        yield
    finally:
        if seat and was_held:
            seat.take()

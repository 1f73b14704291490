import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, takewhile

import pytest

from skills.fairness import lines, seats
from skills.fairness.cache import FairCache
from skills.fairness.seats import Seat
from skills.fairness.shares import Shares
from skills.services.errors import Unavailable


def take_all(shares, owner):
    return len(list(takewhile(lambda _: shares.take(owner), count())))


@pytest.fixture
def sit():
    """Takes a seat, until the test ends."""
    with ExitStack() as taken:

        def sit(tenant):
            seat = Seat(tenant, "request", lambda: None)
            taken.callback(seat.leave)
            return seat

        yield sit


def test_each_owner_can_take_half_of_what_is_left():
    shares = Shares(16)
    assert [take_all(shares, owner) for owner in "abcd"] == [8, 4, 2, 1]
    for _ in range(8):
        shares.give_back("a")
    assert take_all(shares, "e") == 5


def test_a_full_cache_drops_from_the_owner_that_holds_the_most():
    cache = FairCache(100)
    cache.put("quiet", "only", "kept", 20)
    for key in range(50):
        cache.put("busy", key, key, 20)
    assert cache.get("quiet", "only") == "kept"
    assert [key for key in range(50) if cache.get("busy", key)] == [46, 47, 48, 49]


def test_an_entry_that_is_larger_than_the_cache_is_kept_beside_others():
    cache = FairCache(100)
    cache.put("quiet", 1, "small", 20)
    cache.put("busy", 1, "huge", 1000)
    assert (cache.get("quiet", 1), cache.get("busy", 1)) == ("small", "huge")


def test_a_tenant_with_no_seat_left_is_refused_and_another_is_not(sit):
    for _ in range(seats.SEATS):
        sit("busy")
    with pytest.raises(Unavailable), lines.seated("busy", 0.01):
        pass
    with lines.seated("quiet", 0):
        assert seats.current_tenant() == "quiet"


def test_beside_another_tenant_each_starts_one_thing_at_a_time(sit, monkeypatch):
    monkeypatch.setattr(seats, "HEAD_START_SECONDS", 3600)
    monkeypatch.setattr(seats, "_left_at", {})
    first = sit("busy")
    assert seats.has_room("busy", "request")
    sit("quiet")
    assert not seats.has_room("busy", "request")
    first.leave()
    assert seats.has_room("busy", "request")


def test_requests_get_a_seat_in_the_order_in_which_they_came(monkeypatch):
    monkeypatch.setattr(seats, "SEATS", 1)
    order = []

    def request(number):
        with lines.seated("busy"):
            order.append(number)

    with ThreadPoolExecutor(10) as pool, lines.seated("busy"):
        for number in range(10):
            pool.submit(request, number)
            while len(lines._lines.get("busy", ())) <= number:
                time.sleep(0.001)
    assert (order, lines._lines) == (list(range(10)), {})


def test_a_request_that_waits_for_something_outside_frees_its_seat(monkeypatch):
    monkeypatch.setattr(seats, "SEATS", 1)
    is_served = threading.Event()

    def request():
        with lines.seated("busy"):
            is_served.set()

    with ThreadPoolExecutor(1) as pool, lines.seated("busy"):
        pool.submit(request)
        with seats.vacated():
            assert is_served.wait(10)

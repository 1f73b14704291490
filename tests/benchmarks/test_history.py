"""No list or page does more work with a longer history, or holds all of a large one."""

from datetime import timedelta

import pytest
from django.db import connection

from benchmarks import traffic
from benchmarks.history import large
from benchmarks.history.shop import FULL_WINDOWS, Shop, windows_shrunk
from benchmarks.history.walk import addresses
from executions.api import paging
from executions.insights import replaying

SHRINK = 35
GAP = timedelta(seconds=10)


@pytest.fixture
def shop(db, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    return Shop()


def steps_for(shop, address):
    """The hundreds of instructions that SQLite runs, which no other load on the machine changes."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 100)
    try:
        assert shop.client.get(address).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(steps)


@pytest.mark.slow
def test_no_page_reads_more_of_a_longer_history(shop):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by its statistics.")
    few = FULL_WINDOWS // SHRINK // shop.add_originals()
    pages = dict(addresses(shop))
    assert {"api-turns", "admin:audit", "admin:channel", "admin:run", "admin:funnel"} <= set(pages)
    with windows_shrunk(SHRINK):
        traffic.insert_copies(1, few, GAP)
        short = {name: steps_for(shop, address) for name, address in pages.items()}
        traffic.insert_copies(few + 1, 2 * few, GAP)
        long = {name: steps_for(shop, address) for name, address in pages.items()}
    grown = {
        name: (short[name], long[name]) for name in pages if long[name] > 1.1 * short[name] + 3
    }
    assert not grown, "\n".join(map(str, grown.items()))


def test_no_page_holds_all_of_many_large_turns(shop, monkeypatch):
    """Parsed, each takes 2.4 MB."""
    monkeypatch.setattr(replaying, "BYTES_READ", replaying.BYTES_READ // 40)
    monkeypatch.setattr(paging, "PAGE_BYTES", paging.PAGE_BYTES // 40)
    large.add_large_turns(shop, 12)
    for address in large.PAGES.values():
        shop.client.get(address)  # which loads its libraries
    peaks = {name: large.peak_megabytes(shop, address) for name, address in large.PAGES.items()}
    assert max(peaks.values()) < 12, peaks

"""Every list and page with a history, and with ten times as much."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from time import perf_counter

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.test import Client

from benchmarks import traffic
from benchmarks.history.shop import FULL_WINDOWS, Shop, add_tallies, windows_shrunk
from benchmarks.history.walk import addresses
from benchmarks.measuring import compare, print_heading
from skillengine.management.database import disconnect

SPAN = timedelta(days=5)  # of either history, so that the larger has ten times the traffic a day
_NAME_WIDTH = 52


def measure(shop: Shop, shrink: int, seconds: float) -> None:
    turns = shop.add_originals()
    pages = list(addresses(shop))
    few = -(-FULL_WINDOWS // shrink // turns)
    with _copy_with(few) as small, _copy_with(10 * few) as large, windows_shrunk(shrink):
        sizes = (f"{copies * turns:,}" for copies in (few, 10 * few))
        print_heading("ms; turns:".ljust(_NAME_WIDTH - len("median ")), *sizes)
        for name, address in pages:
            trials = [partial(_milliseconds, shop.client, address, each) for each in (small, large)]
            compare(name.ljust(_NAME_WIDTH), trials, rounds=3, warm_up=1, seconds=seconds)


@contextmanager
def _copy_with(copies: int) -> Iterator[Database]:
    """A copy of the database, with that many times its history. It goes with the installation."""
    original = connections["default"]
    settings = {**original.settings_dict}
    source = settings["NAME"]
    name = settings["NAME"] = f"{source}_{secrets.token_hex(4)}"
    disconnect()
    if original.vendor == "sqlite":
        shutil.copy(source, name)
    else:
        settings["OPTIONS"] = {}  # no pool, whose connections would be in the way
        with closing(type(original)(settings | {"NAME": source})) as server:
            server.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {source}")
    database = connections["default"] = type(original)(settings)
    traffic.add_copies(1, copies - 1, SPAN / copies)
    add_tallies()
    connections["default"] = original
    try:
        yield database
    finally:
        database.close()
        connections["default"] = original


def _milliseconds(client: Client, address: str, database: Database) -> float:
    connections["default"] = database
    start = perf_counter()
    response = client.get(address)
    elapsed = perf_counter() - start
    assert response.status_code == 200, (address, response.status_code)
    return elapsed * 1000

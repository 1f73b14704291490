"""What one turn costs, beside the baseline."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from uuid import uuid4

import httpx
from django.core.wsgi import get_wsgi_application
from django.db import connection

from benchmarks.speed import shop
from benchmarks.speed.baseline import Note
from benchmarks.speed.load import NOTHING, cpu_seconds, play
from benchmarks.speed.sites import Site

CONNECTIONS, ROUNDS, CONVERSATIONS = 8, 12, 100
_LOGGED_STATEMENT = re.compile(r"LOG: +(?:statement|execute [^:]*):")


def beside_the_baseline(site: Site) -> Iterator[str]:
    """In alternating rounds, so that a busy moment falls on both."""
    with connection.schema_editor() as editor:
        editor.create_model(Note)
    for warm_up in (shop.baseline_conversations, shop.conversations):
        play(site.target, warm_up(CONVERSATIONS), CONNECTIONS)
    for connections in (1, CONNECTIONS):
        baseline = flow = NOTHING
        for _ in range(ROUNDS):
            baseline += play(site.target, shop.baseline_conversations(CONVERSATIONS), connections)
            flow += play(site.target, shop.conversations(CONVERSATIONS), connections)
        yield (
            f"CPU of a flow turn / the baseline, {connections} at once: "
            f"{flow.cpu / baseline.cpu:.2f} ({flow.cpu * 1000:.2f} and "
            f"{baseline.cpu * 1000:.2f} ms; {flow.rate:.0f} turns a second)"
        )
    yield (
        f"p99 / p50 at {CONNECTIONS} connections: {flow.p99 / flow.p50:.2f} "
        f"({flow.p99 * 1000:.1f} and {flow.p50 * 1000:.1f} ms)"
    )


def statements(site: Site) -> Iterator[str]:
    """As the database counts them, in the same application run in this process."""
    transport = httpx.WSGITransport(get_wsgi_application())
    counts = []
    with httpx.Client(transport=transport, headers=site.api.headers) as host:
        for exchange in shop.conversation(6):  # the first turn also compiles the catalog
            with _counting(site) as count:
                answer = host.post(f"http://127.0.0.1{exchange.path}", json=exchange.body)
                counts.append(count())
            assert exchange.expected in answer.text, answer.text
    yield f"SQL statements in each of the flow's three turns: {counts[3:]}"


@contextmanager
def _counting(site: Site) -> Iterator[Callable[[], int]]:
    if postgres := site.postgres:
        with postgres.logging_statements() as log:
            yield lambda: len(_LOGGED_STATEMENT.findall(log()))
    else:
        seen: list[str] = []
        connection.ensure_connection()
        connection.connection.set_trace_callback(seen.append)
        yield lambda: len(seen)
        connection.connection.set_trace_callback(None)


def in_postgres(site: Site) -> Iterator[str]:
    """What bounds one PostgreSQL: its CPU, its log and its disk."""
    if site.postgres is None:
        return

    def used(pid: int) -> list[float]:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_current_wal_lsn() - '0/0', pg_database_size(current_database())"
            )
            return [cpu_seconds(pid), *map(float, cursor.fetchone())]

    before = used(site.postgres.pid)
    turns = len(play(site.target, shop.conversations(2_000), CONNECTIONS).latencies)
    after = used(site.postgres.pid)
    cpu, log, disk = ((now - then) / turns for then, now in zip(before, after, strict=True))
    yield f"PostgreSQL, a turn: {cpu * 1000:.2f} ms of CPU, {log:.0f} B of WAL, {disk:.0f} B kept"


def edit_to_live(site: Site) -> float:
    """Seconds from sending a changed question to a customer being asked it."""

    def once(question: str) -> float:
        started = time.perf_counter()
        body = {"definition": shop.flow(question), "publish": True}
        site.api.put("specialists/shop/skills/order-status/", json=body).raise_for_status()
        said = {"thread": uuid4().hex, "text": "where is my order?"}
        assert site.api.post("specialists/shop/messages/", json=said).json()["reply"] == question
        return time.perf_counter() - started

    questions = [*(f"Which order, {number}?" for number in range(8)), shop.FIRST_QUESTION]
    return median(map(once, questions))

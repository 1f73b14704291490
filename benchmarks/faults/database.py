"""The harness's own connections to the database: to hold a turn up, and to read what was kept."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import UUID

import psycopg

from benchmarks.faults.ledger import Ledger, Message, StoredRun, StoredTurn
from benchmarks.faults.workers import wait_until

_TURNS = """
    SELECT t.name, r.message_id, r.response, r.trace
    FROM executions_turn r JOIN executions_thread t ON t.id = r.thread_id ORDER BY r.number
"""
_RUNS = """
    SELECT e.id, t.name, e.status, e.collected_data
    FROM executions_execution e JOIN executions_thread t ON t.id = e.thread_id
"""
_HELD = "SELECT name FROM executions_thread WHERE (sealed_turn <> '' OR lease_until IS NOT NULL)"
_TURN = """
    SELECT 1 FROM executions_turn r JOIN executions_thread t ON t.id = r.thread_id
    WHERE t.name = %s AND r.message_id = %s
"""
_UNSETTLED = "SELECT 1 FROM executions_channelmessage WHERE status NOT IN ('taken', 'sent')"


class Database:
    def __init__(self, place: Path | str) -> None:
        """`place` is SQLite's file or PostgreSQL's URL."""
        self._place = place

    @contextmanager
    def locking(self, thread: str) -> Iterator[None]:
        """Meanwhile the thread can be read, but not written. On SQLite, nothing can be."""
        with self._connect() as connection:
            if isinstance(connection, sqlite3.Connection):
                connection.execute("BEGIN IMMEDIATE")
            else:
                lock = "SELECT 1 FROM executions_thread WHERE name = %s FOR UPDATE"
                connection.execute(lock, [thread])
            yield

    @contextmanager
    def read_only(self) -> Iterator[None]:
        """PostgreSQL only. It holds for the connections that are open, too."""
        self._set_read_only("on")
        try:
            yield
        finally:
            self._set_read_only("off")

    def is_held(self, thread: str) -> bool:
        return bool(self._rows(f"{_HELD} AND name = %s", thread))

    def has_turn(self, message: Message) -> bool:
        return bool(self._rows(_TURN, message.thread, message.id))

    def unsettled_messages(self) -> int:
        return len(self._rows(_UNSETTLED))

    def copy_into(self, ledger: Ledger) -> None:
        ledger.turns = [
            StoredTurn(thread, message_id, json.loads(response), json.loads(trace))
            for thread, message_id, response, trace in self._rows(_TURNS)
        ]
        ledger.runs = [
            StoredRun(str(UUID(str(run_id))), thread, status, json.loads(collected_data))
            for run_id, thread, status, collected_data in self._rows(_RUNS)
        ]
        ledger.held_threads = [name for (name,) in self._rows(_HELD)]

    def _set_read_only(self, value: str) -> None:
        with psycopg.connect(str(self._place), autocommit=True) as connection:
            connection.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            connection.execute("SELECT pg_reload_conf()")
        # The server signals every open connection before it accepts one with the new value.
        if not wait_until(lambda: self._rows("SHOW transaction_read_only") == [(value,)]):
            raise RuntimeError(f"PostgreSQL did not turn read-only {value}.")

    def _rows(self, sql: str, *arguments: str) -> list[Any]:
        with self._connect() as connection:
            if isinstance(connection, sqlite3.Connection):
                sql = sql.replace("%s", "?")
            return connection.execute(sql, arguments).fetchall()

    def _connect(self) -> closing[sqlite3.Connection | psycopg.Connection[Any]]:
        if isinstance(self._place, Path):
            return closing(sqlite3.connect(self._place, timeout=60))
        return closing(psycopg.connect(self._place))

"""Runs the few statements that every turn needs, without the ORM and the same on both databases."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.utils import CursorWrapper
from pydantic_core import to_json

_CLOCKS = {
    "postgresql": "EXTRACT(EPOCH FROM CLOCK_TIMESTAMP())",
    "sqlite": "((JULIANDAY('now') - 2440587.5) * 86400.0)",
}
# SQLite has one writer. Queueing here is fairer and quicker than its sleep-and-retry.
_sqlite_writer = threading.Lock()


class PlainSql:
    """This thread's connection. `?` marks an argument, and `{clock}` the database's seconds."""

    def __init__(self) -> None:
        self._database = connections[DEFAULT_DB_ALIAS]
        self._is_sqlite = self._database.vendor == "sqlite"
        if self._database.connection is None:
            self._database.ensure_connection()

    def run(self, sql: str, arguments: Iterable[Any] = ()) -> list[tuple[Any, ...]]:
        """The rows that it returns."""
        sql, has_rows = _in_dialect(sql, self._database.vendor)
        with self._database.wrap_database_errors:
            cursor = self._cursor_for(sql)
            CursorWrapper(cursor, self._database).execute(sql, self._stored(arguments))
            return cursor.fetchall() if has_rows else []

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        with _sqlite_writer if self._is_sqlite else nullcontext(), transaction.atomic():
            yield self

    def _cursor_for(self, sql: str) -> Any:
        """The driver's own: Django's rewrite each statement in Python, and prepare none."""
        connection = self._database.connection
        if self._is_sqlite:
            return connection.cursor()
        # A psycopg cursor that repeats its statement keeps the adapters that it has looked up.
        cursors = vars(connection).setdefault("plain_cursors", {})
        if sql not in cursors:
            cursors[sql] = self._database.Database.Cursor(connection)  # type: ignore[attr-defined]
        return cursors[sql]

    def _stored(self, arguments: Iterable[Any]) -> list[Any]:
        """As the models' fields store them."""
        stored = []
        for value in arguments:
            if (kind := type(value)) is UUID:
                value = value.hex
            elif kind is dict or kind is list:
                value = to_json(value).decode()
            elif kind is datetime and self._is_sqlite:
                value = value.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
            stored.append(value)
        return stored


def as_uuid(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)


@cache
def _in_dialect(sql: str, vendor: str) -> tuple[str, bool]:
    has_rows = sql.lstrip().startswith("SELECT") or "RETURNING" in sql
    sql = sql.replace("{clock}", _CLOCKS[vendor])
    return sql if vendor == "sqlite" else sql.replace("?", "%s"), has_rows

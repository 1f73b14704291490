"""Runs the few statements that every turn needs, without the ORM and the same on both databases."""

import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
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
    """This thread's connection. `:name` marks a value, and `{clock}` the database's seconds."""

    def __init__(self) -> None:
        self._database = connections[DEFAULT_DB_ALIAS]
        self._is_sqlite = self._database.vendor == "sqlite"
        if self._database.connection is None:
            self._database.ensure_connection()

    def run(self, sql: str, values: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The rows that it returns, each by the names of its columns."""
        stored = {name: self._stored(value) for name, value in values.items()}
        with self._database.wrap_database_errors, closing(self._cursor()) as cursor:
            statement = _in_dialect(sql, self._database.vendor)
            CursorWrapper(cursor, self._database).execute(statement, stored)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor] if names else []

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        with _sqlite_writer if self._is_sqlite else nullcontext(), transaction.atomic():
            yield self

    def _cursor(self) -> Any:
        """The driver's own: Django's rewrites each statement in Python, and prepares none."""
        if self._is_sqlite:
            return self._database.connection.cursor()
        return self._database.Database.Cursor(self._database.connection)  # type: ignore[attr-defined]

    def _stored(self, value: Any) -> Any:
        """As the models' fields store it."""
        match value:
            case UUID():
                return value.hex
            case dict() | list():
                return to_json(value).decode()
            case datetime() if self._is_sqlite:
                return value.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
        return value


def release_connection() -> None:
    """Hand the database connection back to the pool before a long wait."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and not database.in_atomic_block:
        database.close()


def as_uuid(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)


@cache
def _in_dialect(sql: str, vendor: str) -> str:
    sql = sql.replace("{clock}", _CLOCKS[vendor])
    return sql if vendor == "sqlite" else re.sub(r":(\w+)", r"%(\1)s", sql)

"""Runs the few statements that every turn needs, without the ORM and the same on both databases."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper
from pydantic_core import to_json

_CLOCKS = {
    "postgresql": "EXTRACT(EPOCH FROM CLOCK_TIMESTAMP())",
    "sqlite": "((JULIANDAY('now') - 2440587.5) * 86400.0)",
}


def run(sql: str, arguments: Iterable[Any]) -> list[tuple[Any, ...]]:
    """The rows that it returns. `?` marks an argument, and `{clock}` the database's seconds."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    sql, has_rows = _in_dialect(sql, database.vendor)
    with database.wrap_database_errors:
        cursor = _cursor_for(sql, database)
        CursorWrapper(cursor, database).execute(sql, _stored(arguments, database))
        return cursor.fetchall() if has_rows else []


def as_uuid(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)


def _cursor_for(sql: str, database: BaseDatabaseWrapper) -> Any:
    """The driver's own: Django's rewrite each statement in Python, and none is ever prepared."""
    connection = database.connection
    if database.vendor == "sqlite":
        return connection.cursor()
    # A psycopg cursor that repeats its statement keeps the adapters that it has looked up.
    cursors = vars(connection).setdefault("plain_cursors", {})
    if sql not in cursors:
        cursors[sql] = database.Database.Cursor(connection)  # type: ignore[attr-defined]
    return cursors[sql]


@cache
def _in_dialect(sql: str, vendor: str) -> tuple[str, bool]:
    has_rows = sql.lstrip().startswith("SELECT") or "RETURNING" in sql
    sql = sql.replace("{clock}", _CLOCKS[vendor])
    return sql if vendor == "sqlite" else sql.replace("?", "%s"), has_rows


def _stored(arguments: Iterable[Any], database: BaseDatabaseWrapper) -> list[Any]:
    """As the models' fields store them."""
    stored = []
    for value in arguments:
        if (kind := type(value)) is UUID:
            value = value.hex
        elif kind is dict or kind is list:
            value = to_json(value).decode()
        elif isinstance(value, datetime):
            value = database.ops.adapt_datetimefield_value(value)
        stored.append(value)
    return stored

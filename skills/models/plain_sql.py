"""Runs the few statements that every turn needs, without the ORM and the same on both databases."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, models, transaction
from django.db.backends.utils import CursorWrapper
from pydantic_core import to_json

from skills.fairness import seats
from skills.models.fields import JSONTextField

M = TypeVar("M", bound=models.Model)

_SQLITE_TIME = "(STRFTIME('%Y-%m-%d %H:%M:%f', 'now'{}) || '000')"  # as Django writes one
_DIALECTS = {
    "postgresql": {
        "{clock}": "EXTRACT(EPOCH FROM CLOCK_TIMESTAMP())",
        "{now}": "STATEMENT_TIMESTAMP()",
        "{from_now}": "(STATEMENT_TIMESTAMP() + :seconds * INTERVAL '1 second')",
        "{for_update}": "FOR UPDATE",
    },
    "sqlite": {
        "{clock}": "((JULIANDAY('now') - 2440587.5) * 86400.0)",
        "{now}": _SQLITE_TIME.format(""),
        "{from_now}": _SQLITE_TIME.format(", :seconds || ' seconds'"),
        "{for_update}": "",
    },
}
# SQLite has one writer. Queueing here is fairer and quicker than its sleep-and-retry.
_sqlite_writer = threading.Lock()
_WRITE_QUEUE_SECONDS = 20
_LARGE_VALUE_BYTES = 2 * 2**20


class PlainSql:
    """This thread's connection. `:name` marks a value.

    The database's time is `{clock}` in seconds, and `{now}` or `{from_now}`, which adds
    `:seconds`, as a column holds it. `{for_update}` locks the rows that are read.
    """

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
            if not self._is_sqlite:
                return [] if cursor.rownumber is None else cursor.fetchall()
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def select(self, model: type[M], where: str, values: Mapping[str, Any]) -> list[M]:
        """Whole instances. `where` is all that follows the word, and does its own scoping."""
        readers = _readers(model)
        sql = f"SELECT {_columns(model)} FROM {model._meta.db_table} WHERE {where}"
        return [
            model.from_db(
                DEFAULT_DB_ALIAS,
                list(readers),
                [
                    row[name] and read(row[name]) if read else row[name]
                    for name, read in readers.items()
                ],
            )
            for row in self.run(sql, values)
        ]

    def first(self, model: type[M], where: str, values: Mapping[str, Any]) -> M | None:
        return next(iter(self.select(model, where, values)), None)

    def insert(self, instance: models.Model, otherwise: str = "") -> None:
        model, row = type(instance), _row_of(instance)
        marks = ", ".join(f":{name}" for name in row)
        into = f"{model._meta.db_table} ({_columns(model)})"
        self.run(f"INSERT INTO {into} VALUES ({marks}) {otherwise}", row)
        instance._state.adding = False

    def update(self, instance: models.Model, *names: str) -> None:
        """The columns that are named, or else all."""
        row = _row_of(instance)
        changes = ", ".join(f'"{name}" = :{name}' for name in names or row if name != "id")
        self.run(f"UPDATE {instance._meta.db_table} SET {changes} WHERE id = :id", row)

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        with _in_the_write_queue() if self._is_sqlite else nullcontext(), transaction.atomic():
            yield self

    def _cursor(self) -> Any:
        """The driver's own: Django's rewrites each statement in Python, and prepares none."""
        if self._is_sqlite:
            return self._database.connection.cursor()
        psycopg = self._database.Database  # type: ignore[attr-defined]
        return psycopg.Cursor(self._database.connection, row_factory=psycopg.rows.dict_row)

    def _stored(self, value: Any) -> Any:
        """As the models' fields store it."""
        match value:
            case str() | None:  # most are
                pass
            case UUID():
                return value.hex
            case dict() | list():
                return to_json(value).decode()
            case datetime() if self._is_sqlite:
                return value.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
        return value


def writing() -> AbstractContextManager[PlainSql]:
    """The open transaction, or else a new one."""
    is_open = connections[DEFAULT_DB_ALIAS].in_atomic_block
    return nullcontext(PlainSql()) if is_open else PlainSql().transaction()


@contextmanager
def _in_the_write_queue() -> Iterator[None]:
    if not _sqlite_writer.acquire(timeout=_WRITE_QUEUE_SECONDS):
        raise OperationalError("database is locked")
    try:
        yield
    finally:
        _sqlite_writer.release()


def release_connection() -> None:
    """Hand the database connection back to the pool before a long wait, and the seat too."""
    seats.leave()
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and not database.in_atomic_block:
        database.close()
        database.is_resuming = True  # type: ignore[attr-defined]


def note_transfer(size: int) -> None:
    """libpq's buffers never shrink, so a connection that has carried a large value is replaced."""
    database = connections[DEFAULT_DB_ALIAS]
    if size > _LARGE_VALUE_BYTES and database.vendor == "postgresql":
        database.is_bloated = True  # type: ignore[attr-defined]


def as_uuid(stored: UUID | str) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)


def _row_of(instance: models.Model) -> dict[str, Any]:
    return {name: getattr(instance, name) for name in _readers(type(instance))}


@cache
def _columns(model: type[models.Model]) -> str:
    return ", ".join(f'"{name}"' for name in _readers(model))


@cache
def _readers(model: type[models.Model]) -> dict[str, Callable[[Any], Any] | None]:
    """For each column, what turns a stored value into the field's."""
    by_type: dict[type, Callable[[Any], Any]] = {
        models.UUIDField: as_uuid,
        models.DateTimeField: lambda time: time if time.tzinfo else time.replace(tzinfo=UTC),
        JSONTextField: JSONTextField().from_db_value,
    }
    return {
        field.attname: by_type.get(type(getattr(field, "target_field", field)))
        for field in model._meta.concrete_fields
    }


@cache
def _in_dialect(sql: str, vendor: str) -> str:
    for mark, words in _DIALECTS[vendor].items():
        sql = sql.replace(mark, words)
    return sql if vendor == "sqlite" else re.sub(r":(\w+)", r"%(\1)s", sql)

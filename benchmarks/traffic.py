"""A long history, made by copying a short one that the runtime stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from hashlib import md5

from django.db import connection

_TABLES = ("executions_thread", "executions_execution", "executions_turn")
_OPENERS = ("hi", "hello", "sorry", "good morning", "hey", "please", "ok")
_OPENER = " ".join(f"WHEN {number} THEN '{word}, '" for number, word in enumerate(_OPENERS))
# A third of the routed messages repeat the original, and the others are each new.
_TEXT = f"""CASE WHEN routing = '' OR n % 3 = 0 THEN text
    ELSE CASE n % 7 {_OPENER} END || text || ', ticket ' || n END"""
_IDS = ("id", "thread_id", "execution_id")
_TIMES = ("created_at", "updated_at", "started_at", "completed_at")

_DIALECTS = {
    "postgresql": {
        "id": "md5({column}::text || n)::uuid",
        "time": "{column} - n * interval '{seconds} seconds'",
        "indexes": "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s "
        "AND indexname NOT IN (SELECT conname FROM pg_constraint)",
        "hurry": "SET maintenance_work_mem = '256MB'",
        "unchecked": "SET session_replication_role = replica",
        "checked": "RESET session_replication_role",
        "settle": "VACUUM ANALYZE",
    },
    "sqlite": {
        "id": "new_id({column} || n)",
        "time": "datetime({column}, (-n * {seconds}) || ' seconds')",
        "indexes": "SELECT name, sql FROM sqlite_master WHERE tbl_name = %s "
        "AND type = 'index' AND sql IS NOT NULL",
        "hurry": "PRAGMA cache_size = -500000",
        "unchecked": "PRAGMA foreign_keys = OFF",
        "checked": "PRAGMA foreign_keys = ON",
        "settle": "PRAGMA wal_checkpoint(TRUNCATE)",
    },
}


def keep_originals() -> None:
    with connection.cursor() as cursor:
        for table in _TABLES:
            cursor.execute(f"CREATE TABLE original_{table} AS SELECT * FROM {table}")


def add_copies(first: int, last: int, gap: timedelta) -> None:
    """Copy number n has its own threads and runs, and is n gaps older than the original."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            connection.connection.create_function("new_id", 1, _new_id)
        cursor.execute(_sql("hurry"))
        for table in _TABLES:
            described = connection.introspection.get_table_description(cursor, table)
            values = ", ".join(_copied(column.name, gap) for column in described)
            with _without_indexes_or_checks(table):
                for number in range(last, first - 1, -1):  # rows lie oldest first, as real ones do
                    cursor.execute(
                        f"INSERT INTO {table} SELECT {values} "
                        f"FROM original_{table}, (SELECT {number} AS n) copies"
                    )
        cursor.execute(_sql("settle"))


def _sql(name: str) -> str:
    return _DIALECTS[connection.vendor][name]


def _new_id(seed: str | None) -> str | None:
    return seed and md5(seed.encode()).hexdigest()


def _copied(column: str, gap: timedelta) -> str:
    if column in _IDS + _TIMES:
        template = _sql("id" if column in _IDS else "time")
        return template.format(column=column, seconds=gap.total_seconds())
    return {"name": "name || '-' || n", "text": _TEXT}.get(column, f'"{column}"')


@contextmanager
def _without_indexes_or_checks(table: str) -> Iterator[None]:
    """Building an index once is much faster than keeping it up row by row."""
    with connection.cursor() as cursor:
        cursor.execute(_sql("indexes"), [table])
        indexes = dict(cursor.fetchall())
        for name in indexes:
            cursor.execute(f'DROP INDEX "{name}"')
        cursor.execute(_sql("unchecked"))
        yield
        cursor.execute(_sql("checked"))
        for definition in indexes.values():
            cursor.execute(definition)

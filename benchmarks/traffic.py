"""A long history on PostgreSQL, made by copying a short one that the runtime stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection

_TABLES = ("executions_thread", "executions_execution", "executions_turn")
_OPENERS = "ARRAY['hi, ', 'hello, ', 'sorry, ', 'good morning, ', 'hey, ', 'please, ', 'ok, ']"
# A third of the routed messages repeat the original, and the others are each new.
_TEXT = f"""CASE WHEN routing = '' OR n % 3 = 0 THEN text
    ELSE ({_OPENERS})[1 + n % 7] || text || ', ticket ' || n END"""
_IDS = ("id", "thread_id", "execution_id", "left_execution_id")
_TIMES = ("created_at", "updated_at", "started_at", "completed_at")


def keep_originals() -> None:
    with connection.cursor() as cursor:
        for table in _TABLES:
            cursor.execute(f"CREATE TABLE original_{table} AS TABLE {table}")


def add_copies(first: int, last: int, gap: timedelta) -> None:
    """Copy number n has its own threads and runs, and is n gaps older than the original."""
    with connection.cursor() as cursor:
        cursor.execute("SET maintenance_work_mem = '256MB'")
        for table in _TABLES:
            described = connection.introspection.get_table_description(cursor, table)
            values = ", ".join(_copied(column.name, gap) for column in described)
            with _without_indexes_or_checks(table):
                cursor.execute(
                    f"INSERT INTO {table} SELECT {values} "
                    f"FROM generate_series({last}, {first}, -1) n, "
                    # Copy by copy, so that rows lie oldest first, as real ones do.
                    f"LATERAL (SELECT *, n AS copy FROM original_{table} OFFSET 0) original"
                )
        cursor.execute("VACUUM ANALYZE")


def _copied(column: str, gap: timedelta) -> str:
    if column in _IDS:
        return f"md5({column}::text || n)::uuid"
    if column in _TIMES:
        return f"{column} - n * interval '{gap.total_seconds()} seconds'"
    return {"name": "name || '-' || n", "text": _TEXT}.get(column, f'"{column}"')


@contextmanager
def _without_indexes_or_checks(table: str) -> Iterator[None]:
    """Building an index once is much faster than keeping it up row by row."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s "
            "AND indexname NOT IN (SELECT conname FROM pg_constraint)",
            [table],
        )
        indexes = dict(cursor.fetchall())
        for name in indexes:
            cursor.execute(f'DROP INDEX "{name}"')
        cursor.execute("SET session_replication_role = replica")
        yield
        cursor.execute("RESET session_replication_role")
        for definition in indexes.values():
            cursor.execute(definition)

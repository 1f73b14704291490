"""A long history, made by copying a short one that the runtime stored."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from hashlib import md5

from django.db import connection, transaction

_TABLES = {  # and which of their rows are copied
    "executions_thread": "TRUE",
    "executions_execution": "TRUE",
    "executions_turn": "TRUE",
    "executions_episode": "TRUE",
    "executions_conversation": "TRUE",
    "executions_channelmessage": "TRUE",
    "skills_auditentry": "action = 'skill.save_draft' OR action LIKE 'conversation.%'",
}
_OPENERS = ("hi", "hello", "sorry", "good morning", "hey", "please", "ok")
_OPENER = " ".join(f"WHEN {number} THEN '{word}, '" for number, word in enumerate(_OPENERS))
# A third of the routed messages repeat the original, and the others are each new.
_TEXT = f"""CASE WHEN routing = '' OR n % 3 = 0 THEN text
    ELSE CASE n % 7 {_OPENER} END || text || ', ticket ' || n END"""
_IDS = ("id", "thread_id", "execution_id", "conversation_id", "turn_id")
_TIMES = ("created_at", "updated_at", "started_at", "completed_at", "last_at")
_CHANGED = {
    "executions_thread.name": "name || '-' || n",
    "executions_turn.text": _TEXT,
    "executions_conversation.customer": "customer || '-' || n",
    "executions_conversation.thread": "thread || '-' || n",
    "executions_conversation.state": "CASE state WHEN 'bot' THEN state ELSE 'closed' END",
}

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
        "time": "datetime({column}, (-n * {seconds}) || ' seconds') || substr({column}, 20)",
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
        for table, which in _TABLES.items():
            cursor.execute(f"CREATE TABLE original_{table} AS SELECT * FROM {table} WHERE {which}")


def add_copies(first: int, last: int, gap: timedelta) -> None:
    """Copy number n has its own threads and runs, and is n gaps older than the original."""
    connection.cursor().execute(_sql("hurry"))
    with ExitStack() as stack:
        for table in _TABLES:
            stack.enter_context(_without_indexes(table))
        connection.cursor().execute(_sql("unchecked"))
        insert_copies(first, last, gap)
        connection.cursor().execute(_sql("checked"))
    connection.cursor().execute(_sql("settle"))


def insert_copies(first: int, last: int, gap: timedelta) -> None:
    """The same, more slowly, but also inside a transaction."""
    with connection.cursor() as cursor, transaction.atomic():
        if connection.vendor == "sqlite":
            connection.connection.create_function("new_id", 1, _new_id)
        for table in _TABLES:
            described = connection.introspection.get_table_description(cursor, table)
            values = ", ".join(_copied(table, column.name, gap) for column in described)
            for number in range(last, first - 1, -1):  # rows lie oldest first, as real ones do
                cursor.execute(
                    f"INSERT INTO {table} SELECT {values} "
                    f"FROM original_{table}, (SELECT {number} AS n) copies"
                )


def _sql(name: str) -> str:
    return _DIALECTS[connection.vendor][name]


def _new_id(seed: str | None) -> str | None:
    return seed and md5(seed.encode()).hexdigest()


def _copied(table: str, column: str, gap: timedelta) -> str:
    if column in _IDS + _TIMES:
        template = _sql("id" if column in _IDS else "time")
        return template.format(column=column, seconds=gap.total_seconds())
    return _CHANGED.get(f"{table}.{column}", f'"{column}"')


@contextmanager
def _without_indexes(table: str) -> Iterator[None]:
    """Building an index once is much faster than keeping it up row by row."""
    with connection.cursor() as cursor:
        cursor.execute(_sql("indexes"), [table])
        indexes = dict(cursor.fetchall())
        for name in indexes:
            cursor.execute(f'DROP INDEX "{name}"')
        yield
        for definition in indexes.values():
            cursor.execute(definition)

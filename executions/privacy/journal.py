"""SQLite's write-ahead log, which keeps old copies of pages after their rows are deleted."""

import logging

from django.db import connection

logger = logging.getLogger(__name__)

_PATIENCE_MS = 1_000  # turns cannot be stored while it waits for readers


def empty_journal() -> None:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    if is_busy:
        logger.warning("SQLite's log is in use. It keeps deleted rows until the next clean-up.")

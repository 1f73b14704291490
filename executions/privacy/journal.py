"""SQLite's write-ahead log, which keeps old copies of pages after their rows are deleted."""

import logging

from django.db import connection

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 1  # turns cannot be stored while it waits for readers


def empty_journal() -> None:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    if not connection.checkpoint("TRUNCATE", seconds=_PATIENCE_SECONDS):  # type: ignore[attr-defined]
        logger.warning("SQLite's log is in use. It keeps deleted rows until the next clean-up.")

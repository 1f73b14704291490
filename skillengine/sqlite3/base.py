"""Django's SQLite backend, with checkpoints that cannot lose a commit.

Before 3.51.3, SQLite has the WAL-reset bug: if a checkpoint starts on a log that is already
checkpointed to its end, and a writer resets the log just then, later checkpoints skip commits.
So SQLite's own checkpoints are off. Ours run one at a time, and each follows a write of its own,
which keeps the log from being reset until that checkpoint has ended.
"""

import sqlite3
from pathlib import Path
from typing import Any, Literal

from django.db.backends.sqlite3 import base
from filelock import FileLock

LOG_BYTES = 4 * 2**20  # about where SQLite itself would checkpoint


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")  # a reset cuts it to this
        self._log = Path(f"{Path(self.settings_dict['NAME']).resolve()}-wal")
        return connection

    def commit(self) -> None:
        super().commit()
        if self._log.exists() and self._log.stat().st_size > LOG_BYTES:
            self.checkpoint("PASSIVE")

    def checkpoint(self, mode: Literal["PASSIVE", "TRUNCATE"], *, seconds: float = 0) -> bool:
        """False if it could not be done, or others were in the way for longer than `seconds`."""
        self.ensure_connection()
        execute = self.connection.execute
        (usual,) = execute("PRAGMA busy_timeout").fetchone()
        execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
        try:
            with FileLock(f"{self._log}.lock", timeout=seconds):
                execute("PRAGMA user_version = 0")  # a write that changes nothing
                is_busy, *_ = execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
        except (OSError, sqlite3.OperationalError):  # the commit before it stands regardless
            return False
        finally:
            execute(f"PRAGMA busy_timeout = {usual}")
        return not is_busy

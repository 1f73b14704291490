import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction
from filelock import FileLock

from skillengine.sqlite3.base import LOG_BYTES

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")


@pytest.fixture
def log(transactional_db):
    connection.cursor().execute("CREATE TABLE filler (bytes)")
    assert connection.checkpoint("TRUNCATE")
    yield Path(f"{connection.settings_dict['NAME']}-wal")
    connection.cursor().execute("DROP TABLE filler")


def fill(log, *, times):
    for _ in range(4 * times):
        with transaction.atomic():
            connection.cursor().execute(f"INSERT INTO filler VALUES (zeroblob({LOG_BYTES // 4}))")
    return log.stat().st_size / LOG_BYTES


def test_the_log_stays_small_unless_another_connection_is_checkpointing(log):
    assert fill(log, times=2) < 1.3
    with FileLock(f"{log}.lock"):
        assert fill(log, times=2) > 2
        assert not connection.checkpoint("TRUNCATE")
    assert fill(log, times=1) < 1.3


def test_a_checkpoint_never_starts_on_a_log_that_a_writer_could_reset(log):
    """That is one with every frame checkpointed, so a frame must have been added."""
    sizes = {}
    connection.connection.set_trace_callback(lambda sql: sizes.update({sql: log.stat().st_size}))
    assert log.stat().st_size == 0
    connection.checkpoint("PASSIVE")
    connection.connection.set_trace_callback(None)
    assert sizes["PRAGMA wal_checkpoint(PASSIVE)"] > 0


def test_a_checkpoint_gives_way_to_a_writer(log):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert not connection.checkpoint("PASSIVE")
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (20_000,)

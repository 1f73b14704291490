"""Gets the database ready, safely when several machines start together."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from skillengine.health import is_migrated

_ADVISORY_LOCK = int.from_bytes(b"skilleng")


@contextmanager
def migrated_database() -> Iterator[None]:
    """Migrate if need be, and keep other starting processes out until the block ends."""
    with _start_lock():
        if not is_migrated():
            call_command("migrate", interactive=False, verbosity=0)
        yield


def disconnect() -> None:
    """Leave no connection, and no pool with its threads, for a forked worker to inherit."""
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


@contextmanager
def _start_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    # Outside the pool: closing it frees the lock, and failing to connect names the cause.
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield

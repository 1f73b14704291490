"""Lends a request the database connection that was used last.

Django keeps one for each thread. After a burst there are hundreds of threads, and on SQLite each
would open the database and keep a cache of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_idle: list[BaseDatabaseWrapper] = []


@contextmanager
def lent() -> Iterator[None]:
    try:
        connection = _idle.pop()
    except IndexError:
        connection = connections.create_connection(DEFAULT_DB_ALIAS)
        connection.inc_thread_sharing()
    connections[DEFAULT_DB_ALIAS] = connection
    try:
        yield
    finally:
        del connections[DEFAULT_DB_ALIAS]
        _idle.append(connection)

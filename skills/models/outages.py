"""Tells a database's passing trouble from a fault that would recur.

The exception's class does not tell. A demoted server raises `InternalError`, while a row that is
too large for its index, or a missing SQLite table, raises `OperationalError`.
"""

import sqlite3

from django.db import Error, InterfaceError, OperationalError

_PASSING_SQLSTATES = (
    "08",  # the connection
    "25006",  # read-only, as after a fail-over
    "25P03",  # idle in a transaction for too long
    "25P04",  # a transaction's time-out
    "40",  # a deadlock, or a conflict with a standby's recovery
    "53",  # out of disk, memory or connections
    "55P03",  # a lock's time-out
    "57",  # a statement's time-out, or a shutdown
    "58",  # I/O
)
_PASSING_SQLITE_CODES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


def is_outage(error: BaseException | None) -> bool:
    """Whether it is the database's error, and the same request may succeed later."""
    if not isinstance(error, Error):
        return False
    if sqlstate := getattr(error.__cause__, "sqlstate", None):
        return bool(sqlstate.startswith(_PASSING_SQLSTATES))
    if code := getattr(error.__cause__, "sqlite_errorcode", None):
        return code & 0xFF in _PASSING_SQLITE_CODES  # the higher bits only refine it
    return isinstance(error, OperationalError | InterfaceError)  # no server has answered

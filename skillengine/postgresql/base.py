"""Django's PostgreSQL backend, which skips the pooled connections that the server has closed.

`CONN_HEALTH_CHECKS` does not do in its place. The pool then sleeps longer after each dead
connection, so the first requests after a restart of PostgreSQL time out.
"""

import selectors
from typing import Any

from django.db.backends.postgresql import base

# Not epoll, which opens a file, and so fails when clients have taken them all.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        while True:
            connection = super().get_new_connection(conn_params)
            if not self.pool or not _has_been_cut(connection):
                return connection
            connection.close()
            self.pool.putconn(connection)  # the pool replaces one that is closed


def _has_been_cut(connection: Any) -> bool:
    """An idle connection has nothing to read, except the server's goodbye or the socket's end."""
    with _Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(timeout=0))

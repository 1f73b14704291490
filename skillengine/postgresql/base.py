"""Django's PostgreSQL backend, made to come through a restart or a fail-over.

It skips the pooled connections that the server has closed. `CONN_HEALTH_CHECKS` does not do in its
place: the pool then sleeps longer after each dead connection, so the first requests time out.

One organization cannot take all of the pool.
"""

import selectors
import threading
from typing import Any

from django.db.backends.postgresql import base

from skillengine.storage import CONNECTIONS_PER_ORGANIZATION
from skills.fairness.seats import current_tenant
from skills.fairness.slots import SlotsByTenant

# Not epoll, which opens a file, and so fails when clients have taken them all.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_slots = SlotsByTenant(CONNECTIONS_PER_ORGANIZATION)
# Work that is back from a wait may have sent a reply or called a tool. If it gave up before storing
# that, it would do so again.
_SECONDS_TO_RESUME = 60

_TIMEOUTS = {
    "lock_timeout": "20s",
    "statement_timeout": "60s",
    # So that the server frees the locks of a machine that has vanished.
    "tcp_keepalives_idle": "10s",
    "tcp_keepalives_interval": "5s",
    "tcp_user_timeout": "20s",
}
# Not in the `options` parameter, which poolers refuse. What the operator has set is kept.
_SET_DEFAULT = (
    "SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s AND source = 'default'"
)


class DatabaseWrapper(base.DatabaseWrapper):
    has_timeouts = False  # only in a server's workers: a migration takes as long as it needs
    is_bloated = False  # see `plain_sql.note_transfer`
    is_resuming = False  # see `plain_sql.release_connection`
    _slot: threading.Semaphore | None = None

    def get_new_connection(self, conn_params: Any) -> Any:
        self._free_slot()
        is_resuming, self.is_resuming = self.is_resuming, False
        if self.pool and current_tenant():
            seconds = _SECONDS_TO_RESUME if is_resuming else self.pool.timeout
            if not (slot := _slots.mine()).acquire(timeout=seconds):
                raise self.Database.OperationalError("An organization's connections are all busy.")
            self._slot = slot
        try:
            return self._intact_connection(conn_params)
        except BaseException:
            self._free_slot()
            raise

    def _intact_connection(self, conn_params: Any) -> Any:
        while True:
            connection = super().get_new_connection(conn_params)
            if not self.pool or not _has_been_cut(connection):
                return connection
            connection.close()
            self.pool.putconn(connection)  # the pool replaces one that is closed

    def _configure_connection(self, connection: Any) -> bool:
        if self.has_timeouts:
            for name, value in _TIMEOUTS.items():
                connection.execute(_SET_DEFAULT, [value, name])
        return bool(super()._configure_connection(connection))  # type: ignore[misc]

    def _close(self) -> None:
        """A connection to a demoted server is not kept, since a new one may reach the primary."""
        is_open = self.connection and not self.connection.closed
        if is_open and (self.is_bloated or _is_read_only(self.connection)):
            self.connection.close()
        self.is_bloated = False
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._free_slot()

    def _free_slot(self) -> None:
        if self._slot:
            self._slot.release()
            self._slot = None


def _has_been_cut(connection: Any) -> bool:
    """An idle connection has nothing to read, except the server's goodbye or the socket's end."""
    with _Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(timeout=0))


def _is_read_only(connection: Any) -> bool:
    """The server reports both unasked, so this costs no round trip."""
    status = connection.pgconn.parameter_status
    return b"on" in (status(b"in_hot_standby"), status(b"default_transaction_read_only"))

"""A turn's few SQL statements: one to read a thread, and one transaction to write it.

They are plain SQL, the same on both databases, because the ORM costs several times their CPU.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from skills.encryption import fingerprints
from skills.services.cleaning import to_json
from skills.services.errors import NotFound, ThreadErased

Row = dict[str, Any]  # column to value

_CLOCKS = {
    "postgresql": "EXTRACT(EPOCH FROM CLOCK_TIMESTAMP())",
    "sqlite": "((JULIANDAY('now') - 2440587.5) * 86400.0)",
}
_LAST_ERASURE = "(SELECT COALESCE(MAX(id), 0) FROM executions_erasure WHERE fingerprint = %s)"
_READ = f"""
    SELECT {_LAST_ERASURE},
           s.generation, t.id, t.token, t.language, t.memory, t.sealed_turn,
           t.lease_until > {{clock}},
           (SELECT MIN(id) FROM executions_waiter WHERE thread_id = t.id AND until > {{clock}}),
           r.text, r.checksum, r.response,
           e.id, e.skill_id, e.version_id, e.current_step_id, e.collected_data, e.state,
           e.sealed, e.updated_at
    FROM skills_specialist s
    LEFT JOIN executions_thread t ON t.specialist_id = s.id AND t.name = %s
    LEFT JOIN executions_turn r ON r.thread_id = t.id AND r.message_id = %s
    LEFT JOIN executions_execution e ON e.thread_id = t.id AND e.status = 'in_progress'
    WHERE s.id = %s AND s.organization_id = %s
"""
_CREATE_THREAD = """
    INSERT INTO executions_thread (token, language, memory, sealed_turn, lease_until, updated_at,
                                   id, created_at, organization_id, specialist_id, name)
    VALUES (%s, %s, %s, %s, {clock} + %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT DO NOTHING
"""
_UPDATE_THREAD = """
    UPDATE executions_thread
    SET token = %s, language = %s, memory = %s, sealed_turn = %s, lease_until = {clock} + %s,
        updated_at = %s
    WHERE id = %s AND token = %s
"""
_JOIN_LINE = (
    "INSERT INTO executions_waiter (thread_id, until) VALUES (%s, {clock} + %s) RETURNING id"
)
_LEAVE_LINE = "DELETE FROM executions_waiter WHERE thread_id = %s AND (id = %s OR until < {clock})"
_CHANGING_RUN_COLUMNS = (
    "status", "end_reason", "failed_reason", "current_step_id", "collected_data", "state",
    "sealed", "updated_at", "completed_at",
)  # fmt: skip
_OR_UPDATE_RUN = "ON CONFLICT (id) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in _CHANGING_RUN_COLUMNS
)

# SQLite has one writer. Queueing here is fairer and quicker than its sleep-and-retry.
_sqlite_writer = threading.Lock()


class Overtaken(Exception):
    """The thread was written since it was read."""


@dataclass(frozen=True)
class Address:
    organization_id: UUID
    specialist_id: UUID
    thread: str

    @cached_property
    def fingerprints(self) -> list[str]:
        """What an erasure is filed under, since it may not keep the name."""
        return fingerprints(f"{self.specialist_id.hex} {self.thread}")


@dataclass(frozen=True)
class Repeat:
    text: str
    checksum: str
    response: Row


@dataclass(frozen=True)
class StoredRun:
    id: UUID
    skill_id: UUID
    version_id: UUID
    step_id: str
    collected_data: Row
    state: Row
    sealed: str
    updated_at: datetime


@dataclass(frozen=True)
class Snapshot:
    """A thread at one moment. One that is not stored yet has the token 0."""

    address: Address
    generation: int  # read with the thread, so that no catalog is older than the run
    id: UUID
    token: int
    language: str | None
    memory: Row
    sealed_turn: str | None
    is_leased: bool
    first_ticket: int | None  # of the requests that wait for the thread
    repeat: Repeat | None
    run: StoredRun | None
    last_erasure: int  # rises each time that a thread of this name is erased

    def require_not_erased(self, last_erasure: int) -> None:
        if last_erasure > self.last_erasure:
            raise ThreadErased("The thread was erased while this message was being handled.")


@dataclass(frozen=True)
class Lease:
    sealed_turn: str
    seconds: float


def read(address: Address, message_id: str | None) -> Snapshot:
    arguments = [address.thread, message_id, address.specialist_id, address.organization_id]
    with connection.cursor() as cursor:
        _execute(cursor, _READ, [address.fingerprints[0], *arguments])
        if (row := cursor.fetchone()) is None:
            raise NotFound("There is no such specialist.")
    last_erasure, generation, thread_id, token, language, memory, sealed_turn, *rest = row
    is_leased, first_ticket, text, checksum, response, *run = rest
    return Snapshot(
        address=address,
        generation=generation,
        id=_uuid(thread_id) if thread_id else uuid4(),
        token=token or 0,
        language=language or None,
        memory=json.loads(memory or "{}"),
        sealed_turn=sealed_turn or None,
        is_leased=bool(is_leased),
        first_ticket=first_ticket,
        repeat=Repeat(text, checksum, json.loads(response)) if response else None,
        run=_stored_run(run) if run[0] else None,
        last_erasure=last_erasure,
    )


def write(
    thread: Snapshot,
    language: str,
    memory: Row,
    runs: Sequence[Row],
    turns: Sequence[Row] = (),
    lease: Lease | None = None,
) -> Snapshot:
    """All of it, if the thread is still as it was read; else nothing, and `Overtaken`."""
    address, now = thread.address, timezone.now()
    token = thread.token + max(1, len(turns))
    sealed_turn, seconds = (lease.sealed_turn, lease.seconds) if lease else ("", None)
    changes = [token, language, memory, sealed_turn, seconds, now, thread.id]
    owners = {
        "organization_id": address.organization_id,
        "specialist_id": address.specialist_id,
        "thread_id": thread.id,
    }
    with _transaction() as cursor:
        if thread.token:
            _execute(cursor, _UPDATE_THREAD, [*changes, thread.token])
        else:
            identity = [now, address.organization_id, address.specialist_id, address.thread]
            _execute(cursor, _CREATE_THREAD, changes + identity)
        if not cursor.rowcount:
            raise Overtaken
        for run in runs:
            _insert(cursor, thread, "executions_execution", owners | run, _OR_UPDATE_RUN)
        for number, turn in enumerate(turns, thread.token):
            place = {"number": number, "generation": thread.generation}
            _insert(cursor, thread, "executions_turn", owners | place | turn)
    return replace(thread, token=token)


def join_line(thread: Snapshot, seconds: float) -> int:
    """A ticket that holds a place in the thread's line for that long."""
    try:
        with _transaction() as cursor:
            _execute(cursor, _JOIN_LINE, [thread.id, seconds])
            return int(cursor.fetchall()[0][0])
    except IntegrityError:  # the thread has been deleted
        raise Overtaken from None


def leave_line(thread: Snapshot, ticket: int) -> None:
    with _transaction() as cursor:
        _execute(cursor, _LEAVE_LINE, [thread.id, ticket])


@contextmanager
def _transaction() -> Iterator[CursorWrapper]:
    queue = _sqlite_writer if connection.vendor == "sqlite" else nullcontext()
    with queue, transaction.atomic(), connection.cursor() as cursor:
        yield cursor


def _insert(
    cursor: CursorWrapper, thread: Snapshot, table: str, row: Row, otherwise: str = ""
) -> None:
    columns, marks = ", ".join(row), ", ".join(["%s"] * len(row))
    sql = f"INSERT INTO {table} ({columns}) VALUES ({marks}) {otherwise}"
    if thread.token:
        _execute(cursor, sql, [*row.values()])
        return
    # A new thread had no row for an erasure to take away. The thread's own insert cannot ask:
    # on PostgreSQL it may wait for an erasure, and still not see it.
    fingerprint = thread.address.fingerprints[0]
    _execute(cursor, f"{sql} RETURNING {_LAST_ERASURE}", [*row.values(), fingerprint])
    thread.require_not_erased(cursor.fetchall()[0][0])


def _execute(cursor: CursorWrapper, sql: str, arguments: list[Any]) -> None:
    cursor.execute(sql.format(clock=_CLOCKS[cursor.db.vendor]), [_adapt(a) for a in arguments])


def _adapt(value: Any) -> Any:
    """As the models' fields store it."""
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, dict | list):
        return to_json(value)
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value


def _uuid(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)


def _stored_run(columns: list[Any]) -> StoredRun:
    run_id, skill_id, version_id, step_id, collected_data, state, sealed, updated_at = columns
    return StoredRun(
        id=_uuid(run_id),
        skill_id=_uuid(skill_id),
        version_id=_uuid(version_id),
        step_id=step_id,
        collected_data=json.loads(collected_data),
        state=json.loads(state),
        sealed=sealed,
        updated_at=updated_at if updated_at.tzinfo else updated_at.replace(tzinfo=UTC),
    )

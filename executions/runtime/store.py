"""A turn's few SQL statements: one to read a thread, and one transaction to write it.

They are plain SQL, the same on both databases, because the ORM costs several times their CPU.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.utils import timezone
from pydantic_core import from_json

from skills.encryption import fingerprints
from skills.models.plain_sql import PlainSql, as_uuid
from skills.services.errors import NotFound, ThreadErased

Row = dict[str, Any]  # column to value

_LAST_ERASURE = "(SELECT COALESCE(MAX(id), 0) FROM executions_erasure WHERE fingerprint = ?)"
_READ = f"""
    SELECT {_LAST_ERASURE},
           s.generation, t.id, t.token, t.language, t.memory, t.sealed_turn,
           t.lease_until > {{clock}},
           (SELECT MIN(id) FROM executions_waiter WHERE thread_id = t.id AND until > {{clock}}),
           r.text, r.checksum, r.details_checksum, r.response,
           e.id, e.skill_id, e.version_id, e.current_step_id, e.collected_data, e.state,
           e.sealed, e.updated_at
    FROM skills_specialist s
    LEFT JOIN executions_thread t ON t.specialist_id = s.id AND t.name = ?
    LEFT JOIN executions_turn r ON r.thread_id = t.id AND r.message_id = ?
    LEFT JOIN executions_execution e ON e.thread_id = t.id AND e.status = 'in_progress'
    WHERE s.id = ? AND s.organization_id = ?
"""
_CREATE_THREAD = """
    INSERT INTO executions_thread (token, language, memory, sealed_turn, lease_until, updated_at,
                                   id, created_at, organization_id, specialist_id, name)
    VALUES (?, ?, ?, ?, {clock} + ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO NOTHING RETURNING token
"""
_UPDATE_THREAD = """
    UPDATE executions_thread
    SET token = ?, language = ?, memory = ?, sealed_turn = ?, lease_until = {clock} + ?,
        updated_at = ?
    WHERE id = ? AND token = ? RETURNING token
"""
_JOIN_LINE = "INSERT INTO executions_waiter (thread_id, until) VALUES (?, {clock} + ?) RETURNING id"
_LEAVE_LINE = "DELETE FROM executions_waiter WHERE thread_id = ? AND (id = ? OR until < {clock})"
_CHANGING_RUN_COLUMNS = (
    "status", "end_reason", "failed_reason", "current_step_id", "collected_data", "state",
    "sealed", "updated_at", "completed_at",
)  # fmt: skip
_OR_UPDATE_RUN = "ON CONFLICT (id) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in _CHANGING_RUN_COLUMNS
)


class WriteConflict(Exception):
    """The thread was written since it was read."""


@dataclass(frozen=True)
class ThreadKey:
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
    details_checksum: str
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
class ThreadSnapshot:
    """A thread at one moment. One that is not stored yet has the token 0."""

    thread_key: ThreadKey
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


def read(thread_key: ThreadKey, message_id: str | None) -> ThreadSnapshot:
    arguments = [
        thread_key.thread,
        message_id,
        thread_key.specialist_id,
        thread_key.organization_id,
    ]
    if not (rows := PlainSql().run(_READ, [thread_key.fingerprints[0], *arguments])):
        raise NotFound("There is no such specialist.")
    last_erasure, generation, thread_id, token, language, memory, sealed_turn, *rest = rows[0]
    is_leased, first_ticket, text, checksum, details_checksum, response, *run = rest
    return ThreadSnapshot(
        thread_key=thread_key,
        generation=generation,
        id=as_uuid(thread_id) if thread_id else uuid4(),
        token=token or 0,
        language=language or None,
        memory=from_json(memory or "{}"),
        sealed_turn=sealed_turn or None,
        is_leased=bool(is_leased),
        first_ticket=first_ticket,
        repeat=Repeat(text, checksum, details_checksum, from_json(response)) if response else None,
        run=_stored_run(run) if run[0] else None,
        last_erasure=last_erasure,
    )


def write(
    thread: ThreadSnapshot,
    language: str,
    memory: Row,
    runs: Sequence[Row],
    turns: Sequence[Row] = (),
    lease: Lease | None = None,
) -> ThreadSnapshot:
    """All of it, if the thread is still as it was read; else nothing, and `Overtaken`."""
    thread_key, now = thread.thread_key, timezone.now()
    token = thread.token + max(1, len(turns))
    sealed_turn, seconds = (lease.sealed_turn, lease.seconds) if lease else ("", None)
    changes = [token, language, memory, sealed_turn, seconds, now, thread.id]
    owners = {
        "organization_id": thread_key.organization_id,
        "specialist_id": thread_key.specialist_id,
        "thread_id": thread.id,
    }
    with PlainSql().transaction() as database:
        if thread.token:
            written = database.run(_UPDATE_THREAD, [*changes, thread.token])
        else:
            identity = [
                now,
                thread_key.organization_id,
                thread_key.specialist_id,
                thread_key.thread,
            ]
            written = database.run(_CREATE_THREAD, changes + identity)
        if not written:
            raise WriteConflict
        for run in runs:
            _insert(database, thread, "executions_execution", owners | run, _OR_UPDATE_RUN)
        for number, turn in enumerate(turns, thread.token):
            place = {"number": number, "generation": thread.generation}
            _insert(database, thread, "executions_turn", owners | place | turn)
    return replace(thread, token=token)


def join_line(thread: ThreadSnapshot, seconds: float) -> int:
    """A ticket that holds a place in the thread's line for that long."""
    try:
        with PlainSql().transaction() as database:
            return int(database.run(_JOIN_LINE, [thread.id, seconds])[0][0])
    except IntegrityError:  # the thread has been deleted
        raise WriteConflict from None


def leave_line(thread: ThreadSnapshot, ticket: int) -> None:
    with PlainSql().transaction() as database:
        database.run(_LEAVE_LINE, [thread.id, ticket])


def _insert(
    database: PlainSql, thread: ThreadSnapshot, table: str, row: Row, otherwise: str = ""
) -> None:
    columns, marks = ", ".join(row), ", ".join(["?"] * len(row))
    sql = f"INSERT INTO {table} ({columns}) VALUES ({marks}) {otherwise}"
    if thread.token:
        database.run(sql, [*row.values()])
        return
    # A new thread had no row for an erasure to take away. The thread's own insert cannot ask:
    # on PostgreSQL it may wait for an erasure, and still not see it.
    fingerprint = thread.thread_key.fingerprints[0]
    rows = database.run(f"{sql} RETURNING {_LAST_ERASURE}", [*row.values(), fingerprint])
    thread.require_not_erased(rows[0][0])


def _stored_run(columns: list[Any]) -> StoredRun:
    run_id, skill_id, version_id, step_id, collected_data, state, sealed, updated_at = columns
    return StoredRun(
        id=as_uuid(run_id),
        skill_id=as_uuid(skill_id),
        version_id=as_uuid(version_id),
        step_id=step_id,
        collected_data=from_json(collected_data),
        state=from_json(state),
        sealed=sealed,
        updated_at=updated_at if updated_at.tzinfo else updated_at.replace(tzinfo=UTC),
    )

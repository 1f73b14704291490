"""A turn's few SQL statements: one to read a thread, and one transaction to write it.

They are plain SQL, the same on both databases, because the ORM costs several times their CPU.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from operator import itemgetter
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.utils import timezone
from pydantic_core import from_json

from skills.encryption import fingerprints
from skills.models.plain_sql import PlainSql, as_uuid
from skills.services.errors import NotFound, ThreadErased

Row = dict[str, Any]  # column to value

# The job that counts outcomes follows turns' times. One that is stored later than this tells it.
LATE = timedelta(minutes=1)

_LAST_ERASURE = """
    (SELECT COALESCE(MAX(id), 0) FROM executions_erasure WHERE fingerprint = :fingerprint)
    AS last_erasure
"""
_READ = f"""
    SELECT {_LAST_ERASURE},
           s.generation, t.id, t.token, t.language, t.memory, t.sealed_turn,
           t.lease_until > {{clock}} AS is_leased,
           (SELECT MIN(id) FROM executions_waiter WHERE thread_id = t.id AND until > {{clock}})
           AS first_ticket,
           r.text, r.checksum, r.details_checksum, r.response,
           e.id AS run_id, e.skill_id, e.version_id, e.current_step_id, e.collected_data, e.state,
           e.sealed, e.updated_at, e.status, e.position
    FROM skills_specialist s
    LEFT JOIN executions_thread t ON t.specialist_id = s.id AND t.name = :name
    LEFT JOIN executions_turn r ON r.thread_id = t.id AND r.message_id = :message_id
    LEFT JOIN executions_execution e ON e.thread_id = t.id AND e.completed_at IS NULL
    WHERE s.id = :specialist_id AND s.organization_id = :organization_id
"""
_CREATE_THREAD = """
    INSERT INTO executions_thread (id, organization_id, specialist_id, name, token, language,
                                   memory, sealed_turn, lease_until, created_at, updated_at)
    VALUES (:thread_id, :organization_id, :specialist_id, :name, :token, :language,
            :memory, :sealed_turn, {clock} + :lease_seconds, :now, :now)
    ON CONFLICT DO NOTHING RETURNING token
"""
_UPDATE_THREAD = """
    UPDATE executions_thread
    SET token = :token, language = :language, memory = :memory, sealed_turn = :sealed_turn,
        lease_until = {clock} + :lease_seconds, updated_at = :now
    WHERE id = :thread_id AND token = :token_read RETURNING token
"""
_JOIN_QUEUE = """
    INSERT INTO executions_waiter (thread_id, until) VALUES (:thread_id, {clock} + :seconds)
    RETURNING id
"""
_STAY_IN_QUEUE = "UPDATE executions_waiter SET until = {clock} + :seconds WHERE id = :ticket"
_LEAVE_QUEUE = """
    DELETE FROM executions_waiter WHERE thread_id = :thread_id AND (id = :ticket OR until < {clock})
"""
_ADD_OTHER_RUN = """
    INSERT INTO executions_turn_other_executions (turn_id, execution_id) VALUES (:turn_id, :run_id)
"""
_RECOUNT = (
    "INSERT INTO executions_recount (specialist_id, turn_id) VALUES (:specialist_id, :turn_id)"
)
_CHANGING_RUN_COLUMNS = (
    "status", "position", "end_reason", "failed_reason", "current_step_id", "collected_data",
    "state", "sealed", "updated_at", "completed_at",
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
    name: str  # as the host sent it

    @cached_property
    def fingerprints(self) -> list[str]:
        """What an erasure is filed under, since it may not keep the name."""
        return fingerprints(f"{self.specialist_id.hex} {self.name}")


@dataclass(frozen=True)
class Repeat:
    """The stored turn that has the same `message_id`."""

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
    is_paused: bool


@dataclass(frozen=True)
class TurnRows:
    turn: Row
    other_run_ids: Sequence[str]  # those that it touched besides its `execution`


@dataclass(frozen=True)
class ThreadSnapshot:
    """A thread at one moment. One that is not stored yet has the token 0."""

    key: ThreadKey
    generation: int  # read with the thread, so that no catalog is older than the run
    id: UUID
    token: int
    language: str | None
    memory: Row
    sealed_turn: str | None
    is_leased: bool
    first_ticket: int | None  # of the requests that wait for the thread
    repeat: Repeat | None
    runs: list[StoredRun]  # the open ones, from the bottom of the stack up
    last_erasure: int  # rises each time that a thread of this name is erased

    def require_not_erased(self, last_erasure: int) -> None:
        if last_erasure > self.last_erasure:
            raise ThreadErased("The thread was erased while this message was being handled.")


@dataclass(frozen=True)
class Lease:
    sealed_turn: str  # blank if the turn has decided nothing yet
    seconds: float


def read(key: ThreadKey, message_id: str | None) -> ThreadSnapshot:
    values = {
        "organization_id": key.organization_id,
        "specialist_id": key.specialist_id,
        "name": key.name,
        "fingerprint": key.fingerprints[0],
        "message_id": message_id,
    }
    if not (rows := PlainSql().run(_READ, values)):
        raise NotFound("There is no such specialist.")
    row, stack = rows[0], sorted(rows, key=itemgetter("position"))
    return ThreadSnapshot(
        key=key,
        generation=row["generation"],
        id=as_uuid(row["id"]) if row["id"] else uuid4(),
        token=row["token"] or 0,
        language=row["language"] or None,
        memory=from_json(row["memory"] or "{}"),
        sealed_turn=row["sealed_turn"] or None,
        is_leased=bool(row["is_leased"]),
        first_ticket=row["first_ticket"],
        repeat=_repeat(row) if row["response"] else None,
        runs=[_stored_run(each) for each in stack if each["run_id"]],
        last_erasure=row["last_erasure"],
    )


def write(
    thread: ThreadSnapshot,
    language: str,
    memory: Row,
    runs: Sequence[Row],
    turns: Sequence[TurnRows] = (),
    lease: Lease | None = None,
    before_commit: Callable[[], None] | None = None,
) -> ThreadSnapshot:
    """All of it, if the thread is still as it was read; else nothing, and `WriteConflict`."""
    token, now = thread.token + max(1, len(turns)), timezone.now()
    owners = {
        "organization_id": thread.key.organization_id,
        "specialist_id": thread.key.specialist_id,
        "thread_id": thread.id,
    }
    values = owners | {
        "name": thread.key.name,
        "token": token,
        "token_read": thread.token,
        "language": language,
        "memory": memory,
        "sealed_turn": lease.sealed_turn if lease else "",
        "lease_seconds": lease.seconds if lease else None,
        "now": now,
    }
    with PlainSql().transaction() as database:
        if not database.run(_UPDATE_THREAD if thread.token else _CREATE_THREAD, values):
            raise WriteConflict
        for run in runs:
            _insert(database, thread, "executions_execution", owners | run, _OR_UPDATE_RUN)
        for number, rows in enumerate(turns, thread.token):
            place = {"number": number, "generation": thread.generation}
            _insert(database, thread, "executions_turn", owners | place | rows.turn)
            if rows.turn["created_at"] < now - LATE:
                database.run(_RECOUNT, owners | {"turn_id": rows.turn["id"]})
            for run_id in rows.other_run_ids:
                database.run(_ADD_OTHER_RUN, {"turn_id": rows.turn["id"], "run_id": hex_id(run_id)})
        if not (thread.token or runs or turns):  # no insert has asked
            [found] = database.run(
                f"SELECT {_LAST_ERASURE}", {"fingerprint": thread.key.fingerprints[0]}
            )
            thread.require_not_erased(found["last_erasure"])
        if before_commit:
            before_commit()
    return replace(thread, token=token)


def set_lease(thread: ThreadSnapshot, lease: Lease | None) -> ThreadSnapshot:
    """Take the thread or give it back, and leave it as it was read."""
    return write(thread, thread.language or "", thread.memory, [], lease=lease)


def join_queue(thread: ThreadSnapshot, seconds: float) -> int:
    """A ticket that holds a place in the thread's queue for that long."""
    try:
        with PlainSql().transaction() as database:
            [ticket] = database.run(_JOIN_QUEUE, {"thread_id": thread.id, "seconds": seconds})
    except IntegrityError:  # the thread has been deleted
        raise WriteConflict from None
    return int(ticket["id"])


def stay_in_queue(ticket: int, seconds: float) -> None:
    with PlainSql().transaction() as database:
        database.run(_STAY_IN_QUEUE, {"ticket": ticket, "seconds": seconds})


def leave_queue(thread: ThreadSnapshot, ticket: int) -> None:
    with PlainSql().transaction() as database:
        database.run(_LEAVE_QUEUE, {"thread_id": thread.id, "ticket": ticket})


def hex_id(id_: str | None) -> str | None:
    """One of the engine's ids, as both databases take it."""
    return id_.replace("-", "") if id_ else None


def _insert(
    database: PlainSql, thread: ThreadSnapshot, table: str, row: Row, otherwise: str = ""
) -> None:
    columns, marks = ", ".join(row), ", ".join(f":{column}" for column in row)
    sql = f"INSERT INTO {table} ({columns}) VALUES ({marks}) {otherwise}"
    if thread.token:
        database.run(sql, row)
        return
    # A new thread had no row for an erasure to take away. The thread's own insert cannot ask:
    # on PostgreSQL it may wait for an erasure, and still not see it.
    values = row | {"fingerprint": thread.key.fingerprints[0]}
    [inserted] = database.run(f"{sql} RETURNING {_LAST_ERASURE}", values)
    thread.require_not_erased(inserted["last_erasure"])


def _repeat(row: Row) -> Repeat:
    return Repeat(row["text"], row["checksum"], row["details_checksum"], from_json(row["response"]))


def _stored_run(row: Row) -> StoredRun:
    updated_at = row["updated_at"]
    return StoredRun(
        id=as_uuid(row["run_id"]),
        skill_id=as_uuid(row["skill_id"]),
        version_id=as_uuid(row["version_id"]),
        step_id=row["current_step_id"],
        collected_data=from_json(row["collected_data"]),
        state=from_json(row["state"]),
        sealed=row["sealed"],
        updated_at=updated_at if updated_at.tzinfo else updated_at.replace(tzinfo=UTC),
        is_paused=row["status"] == "paused",
    )

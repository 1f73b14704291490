"""Every read and write of the job table. Times come from the database, so machines agree.

What each of a channel's messages passes through is plain SQL, which costs far less CPU.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Now
from pydantic_core import from_json

from skills.jobs.kinds import KINDS, Kind, recurring
from skills.models import Job, Specialist
from skills.models.plain_sql import PlainSql, as_uuid, writing

LEASE = timedelta(minutes=1)
URGENT_LEASE = timedelta(seconds=10)
MOST_ATTEMPTS = 5
_GIVEN_UP_KEPT = timedelta(days=7)
INTERRUPTED = "The process that ran it was stopped."
_NOW = timedelta()
_ERROR_CHARS = 255

_ADD = """
    INSERT INTO skills_job (kind, specialist_id, key, arguments, is_scheduled, status, attempts,
                            error, due_at)
    VALUES (:kind, :specialist_id, :key, :arguments, FALSE, :status, :attempts, '', {from_now})
    RETURNING id
"""
_NEXT = """
    SELECT j.id, j.kind, j.specialist_id, s.organization_id, j.key, j.arguments, j.is_scheduled,
           j.status, j.attempts
    FROM skills_job j LEFT JOIN skills_specialist s ON s.id = j.specialist_id
    WHERE j.status <> 'given_up' AND j.due_at <= {now} AND {has_room} AND (
        j.key = '' OR NOT EXISTS (
            SELECT 1 FROM skills_job e
            WHERE e.key = j.key AND e.id < j.id AND e.status <> 'given_up'
        )
    )
    ORDER BY j.due_at, j.id LIMIT 1
"""
_CLAIM = """
    UPDATE skills_job SET status = 'running', attempts = attempts + 1, due_at = {from_now}
    WHERE id = :id AND attempts = :attempts AND status <> 'given_up' AND due_at <= {now}
    RETURNING id
"""
# The job's row, unless its lease ran out and another worker has claimed it since.
_HELD = "id = :id AND attempts = :attempts AND status = 'running'"
_RENEW = f"UPDATE skills_job SET due_at = {{from_now}} WHERE {_HELD}"
_POSTPONE = f"""
    UPDATE skills_job SET status = 'waiting', attempts = attempts - 1, due_at = {{from_now}}
    WHERE {_HELD}
"""
_FINISH = f"DELETE FROM skills_job WHERE {_HELD} RETURNING id"
_ANY_GIVEN_UP = "SELECT 1 FROM skills_job WHERE key = :key AND status = 'given_up' LIMIT 1"

has_news = threading.Event()  # wakes this process's worker; the others find the job by polling


class Later(Exception):
    """A job raises it to run again after a pause, with no failure counted. Its key waits too."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass(frozen=True, eq=False)
class Claimed:
    """One attempt at a job, under a lease."""

    id: int
    kind: str
    specialist_id: UUID | None
    organization_id: UUID | None
    key: str
    arguments: dict[str, Any]
    attempts: int
    is_scheduled: bool = False
    was_interrupted: bool = False  # its last holder's lease ran out


@dataclass(frozen=True)
class Room:
    """Which jobs a worker can start."""

    kinds: Sequence[str]
    full_organizations: Sequence[UUID | None] = ()
    full_shares: Sequence[tuple[str, UUID | None]] = ()  # a kind, and a specialist
    only_urgent: Sequence[UUID | None] = ()  # organizations; None is the installation


def enqueue(
    kind: Kind, specialist: Specialist | UUID | None = None, *, key: str = "", **arguments: Any
) -> Job:
    """Add a job, as part of the caller's transaction if there is one.

    Hold a lock on what `key` names meanwhile, because PostgreSQL's ids can commit out of order.
    """
    owner = specialist.id if isinstance(specialist, Specialist) else specialist
    row = {"kind": kind.name, "specialist_id": owner, "key": key, "arguments": arguments}
    with writing() as database:
        transaction.on_commit(has_news.set)
        [added] = database.run(_ADD, row | {"status": "waiting", "attempts": 0, "seconds": 0})
    return Job(**added, **row)


def enqueue_unless_pending(kind: Kind, specialist: Specialist) -> None:
    if not pending(kind).filter(specialist=specialist).exists():
        enqueue(kind, specialist)


def pending(kind: Kind) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind.name).exclude(status=Job.Status.GIVEN_UP)


def retry_now(kind: Kind, specialist: Specialist) -> None:
    """Start its failed job afresh, if it has one."""
    jobs = Job.objects.filter(kind=kind.name, specialist=specialist)
    with writing():
        transaction.on_commit(has_news.set)
        jobs.exclude(status=Job.Status.RUNNING).update(
            status=Job.Status.WAITING, attempts=0, error="", due_at=_in(_NOW)
        )


def reserve(kind: Kind, specialist: Specialist | None = None) -> Claimed:
    """Add a job that the caller has claimed already. If the caller dies, a worker takes it over."""
    owner = specialist.id if specialist else None
    row: dict[str, Any] = {"kind": kind.name, "specialist_id": owner, "key": "", "arguments": {}}
    lease = {"status": "running", "attempts": 1, "seconds": lease_seconds(kind.name)}
    with writing() as database:
        [added] = database.run(_ADD, row | lease)
    organization_id = specialist.organization_id if specialist else None
    return Claimed(**added, **row, organization_id=organization_id, attempts=1)


def schedule_recurring() -> None:
    """Give each recurring kind a first round, due at once, unless it has its next one."""
    with writing():
        for kind in recurring():
            _schedule(kind, _NOW)


def claim(room: Room | None = None) -> Claimed | None:
    """Lease the job that has been due longest."""
    # A kind that this process does not know is left to the newer release that added it.
    room = room or Room(list(KINDS))
    while job := _next(room):
        with writing() as database:
            if database.run(_CLAIM, _lease_of(job)):
                job = replace(job, attempts=job.attempts + 1)
                if job.was_interrupted:
                    _held(job).update(error=INTERRUPTED, failed_at=Now())
                return job
    return None


def lease_seconds(kind: str) -> float:
    return (URGENT_LEASE if KINDS[kind].is_urgent else LEASE).total_seconds()


def renew(*jobs: Claimed) -> None:
    with writing() as database:
        for job in jobs:
            database.run(_RENEW, _lease_of(job))


def postpone(job: Claimed, seconds: float) -> None:
    with writing() as database:
        database.run(_POSTPONE, _lease_of(job) | {"seconds": round(seconds, 3)})


def finish(job: Claimed) -> None:
    with writing() as database:
        if database.run(_FINISH, _lease_of(job)):
            _after_the_last_attempt(job)


def fail(job: Claimed, error: str, *, permanent: bool = False) -> bool:
    """Record a failed attempt, and say whether the job will be tried again."""
    held, failure = _held(job), {"error": error[:_ERROR_CHARS], "failed_at": Now()}
    with writing():
        if job.attempts < MOST_ATTEMPTS and not permanent:
            pause = KINDS[job.kind].first_retry * 3 ** (job.attempts - 1)
            held.update(status=Job.Status.WAITING, due_at=_in(pause), **failure)
            return True
        if held.update(
            status=Job.Status.GIVEN_UP, attempts=MOST_ATTEMPTS, is_scheduled=False, **failure
        ):
            _after_the_last_attempt(job)
        return False


def drop_old_failures() -> None:
    Job.objects.filter(status=Job.Status.GIVEN_UP, failed_at__lt=_in(-_GIVEN_UP_KEPT)).delete()


def _next(room: Room) -> Claimed | None:
    values: dict[str, Any] = {}

    def mark(value: object) -> str:
        values[name := f"v{len(values)}"] = value
        return f":{name}"

    tests = [f"j.kind IN ({', '.join(map(mark, room.kinds)) or 'NULL'})"]
    tests += [f"(s.organization_id = {mark(id_)}) IS NOT TRUE" for id_ in room.full_organizations]
    tests += [
        f"(j.kind = {mark(kind)} AND j.specialist_id = {mark(id_)}) IS NOT TRUE"
        for kind, id_ in room.full_shares
    ]
    for id_ in room.only_urgent:
        urgent = ", ".join(mark(name) for name in room.kinds if KINDS[name].is_urgent)
        is_own = f"s.organization_id = {mark(id_)}" if id_ else "s.organization_id IS NULL"
        tests.append(f"(({is_own}) IS NOT TRUE OR j.kind IN ({urgent or 'NULL'}))")
    for row in PlainSql().run(_NEXT.replace("{has_room}", " AND ".join(tests)), values):
        row["was_interrupted"] = row.pop("status") == Job.Status.RUNNING
        row["arguments"] = from_json(row["arguments"])
        for name in ("specialist_id", "organization_id"):
            row[name] = row[name] and as_uuid(row[name])
        return Claimed(**row)
    return None


def _after_the_last_attempt(job: Claimed) -> None:
    """The outcome replaces earlier failures of the same work, and the next round is scheduled."""
    if PlainSql().run(_ANY_GIVEN_UP, {"key": job.key}):
        same = Job.objects.filter(
            kind=job.kind, specialist=job.specialist_id, key=job.key, arguments=job.arguments
        )
        same.filter(status=Job.Status.GIVEN_UP, id__lt=job.id).delete()
    kind = KINDS[job.kind]
    if job.is_scheduled and kind.every:
        _schedule(kind, kind.every)


def _schedule(kind: Kind, delay: timedelta) -> None:
    next_round = Job(kind=kind.name, is_scheduled=True, due_at=_in(delay))
    Job.objects.bulk_create([next_round], ignore_conflicts=True)


def _held(job: Claimed) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.id, attempts=job.attempts, status=Job.Status.RUNNING)


def _lease_of(job: Claimed) -> dict[str, Any]:
    return {"id": job.id, "attempts": job.attempts, "seconds": lease_seconds(job.kind)}


def _in(delay: timedelta) -> Combinable:
    return Now() + delay

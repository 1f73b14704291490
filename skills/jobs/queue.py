"""Every read and write of the job table. Times come from the database, so machines agree."""

import threading
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Now

from skills.jobs.kinds import KINDS, Kind, recurring
from skills.models import Job, Specialist
from skills.models.plain_sql import PlainSql

LEASE = timedelta(minutes=1)
MOST_ATTEMPTS = 5
_FIRST_RETRY_AFTER = timedelta(seconds=10)  # each later pause is three times as long
_GIVEN_UP_KEPT = timedelta(days=7)
INTERRUPTED = "The process that ran it was stopped."
_NOW = timedelta()

has_news = threading.Event()  # wakes this process's worker; the others find the job by polling


def enqueue(
    kind: Kind, specialist: Specialist | None = None, *, key: str = "", **arguments: Any
) -> Job:
    """Add a job, as part of the caller's transaction if there is one.

    Hold a lock on what `key` names meanwhile, because PostgreSQL's ids can commit out of order.
    """
    with _writing():
        transaction.on_commit(has_news.set)
        return Job.objects.create(
            kind=kind.name, specialist=specialist, key=key, arguments=arguments, due_at=_in(_NOW)
        )


def enqueue_unless_pending(kind: Kind, specialist: Specialist) -> None:
    if not _pending().filter(kind=kind.name, specialist=specialist).exists():
        enqueue(kind, specialist)


def retry_now(kind: Kind, specialist: Specialist) -> None:
    """Start its failed job afresh, if it has one."""
    jobs = Job.objects.filter(kind=kind.name, specialist=specialist)
    with _writing():
        transaction.on_commit(has_news.set)
        jobs.exclude(status=Job.Status.RUNNING).update(
            status=Job.Status.WAITING, attempts=0, error="", due_at=_in(_NOW)
        )


def reserve(kind: Kind, specialist: Specialist | None = None) -> Job:
    """Add a job that the caller has claimed already. If the caller dies, a worker takes it over."""
    with _writing():
        return Job.objects.create(
            kind=kind.name,
            specialist=specialist,
            status=Job.Status.RUNNING,
            attempts=1,
            due_at=_in(LEASE),
        )


def schedule_recurring() -> None:
    """Give each recurring kind a first round, due at once, unless it has its next one."""
    with _writing():
        for kind in recurring():
            _schedule(kind, _NOW)


def claim() -> Job | None:
    """Lease the job that has been due longest. It comes with the status that it was found in."""
    earlier = _pending().filter(key=OuterRef("key"), id__lt=OuterRef("id")).exclude(key="")
    # A kind that this process does not know is left to the newer release that added it.
    due = _pending().filter(kind__in=list(KINDS), due_at__lte=_in(_NOW))
    while job := due.filter(~Exists(earlier)).order_by("due_at", "id").first():
        was_interrupted = job.status == Job.Status.RUNNING
        failure = {"error": INTERRUPTED, "failed_at": Now()} if was_interrupted else {}
        with _writing():
            is_ours = due.filter(pk=job.pk, attempts=job.attempts).update(
                status=Job.Status.RUNNING, attempts=F("attempts") + 1, due_at=_in(LEASE), **failure
            )
        if is_ours:
            job.attempts += 1
            return job
    return None


def renew(job: Job) -> None:
    with _writing():
        _held(job).update(due_at=_in(LEASE))


def finish(job: Job) -> None:
    with _writing():
        if _held(job).delete()[0]:
            _after_the_last_attempt(job)


def fail(job: Job, error: str) -> bool:
    """Record a failed attempt, and say whether the job will be tried again."""
    held, failure = _held(job), {"error": error, "failed_at": Now()}
    with _writing():
        if job.attempts < MOST_ATTEMPTS:
            pause = _FIRST_RETRY_AFTER * 3 ** (job.attempts - 1)
            held.update(status=Job.Status.WAITING, due_at=_in(pause), **failure)
            return True
        if held.update(
            status=Job.Status.GIVEN_UP, attempts=MOST_ATTEMPTS, is_scheduled=False, **failure
        ):
            _after_the_last_attempt(job)
        return False


def drop_old_failures() -> None:
    Job.objects.filter(status=Job.Status.GIVEN_UP, failed_at__lt=_in(-_GIVEN_UP_KEPT)).delete()


def _after_the_last_attempt(job: Job) -> None:
    """The outcome replaces earlier failures of the same work, and the next round is scheduled."""
    same = Job.objects.filter(
        kind=job.kind, specialist=job.specialist_id, key=job.key, arguments=job.arguments
    )
    same.filter(status=Job.Status.GIVEN_UP, id__lt=job.pk).delete()
    kind = KINDS[job.kind]
    if job.is_scheduled and kind.every:
        _schedule(kind, kind.every)


def _schedule(kind: Kind, delay: timedelta) -> None:
    next_round = Job(kind=kind.name, is_scheduled=True, due_at=_in(delay))
    Job.objects.bulk_create([next_round], ignore_conflicts=True)


def _pending() -> QuerySet[Job]:
    return Job.objects.exclude(status=Job.Status.GIVEN_UP)


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, unless its lease ran out and another worker has claimed it since."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, status=Job.Status.RUNNING)


def _in(delay: timedelta) -> Combinable:
    return Now() + delay


def _writing() -> AbstractContextManager[object]:
    """A transaction that queues with turns on SQLite, unless an open one has the write lock."""
    return transaction.atomic() if connection.in_atomic_block else PlainSql().transaction()

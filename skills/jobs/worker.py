"""Runs jobs: in a thread of each of the server's workers, or at once for a caller that waits."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, close_old_connections, connection

from skills import metrics
from skills.jobs import child, queue
from skills.jobs.kinds import KINDS, recurring
from skills.models import Job

logger = logging.getLogger(__name__)

_POLL_SECONDS = 5


def start() -> None:
    """Work jobs until this process ends. One that is cut short then runs again after its lease."""
    child.enable()
    metrics.declare_jobs(KINDS)
    threading.Thread(target=_work_forever, name="jobs", daemon=True).start()


def run_due() -> None:
    """Run jobs until none is due."""
    while job := queue.claim():
        if job.status == Job.Status.RUNNING:  # its last holder's lease ran out
            logger.warning("Job %s (%s) was interrupted", job.pk, job.kind)
            metrics.count_job(job.kind, "interrupted")
        if job.attempts > queue.MOST_ATTEMPTS:
            _fail(job, queue.INTERRUPTED)
        else:
            run(job)


def run_recurring() -> Iterator[Counter[str] | None]:
    """Run one round of every recurring kind here and now, and yield each job's result."""
    for kind in recurring():
        for specialist in kind.specialists() if kind.specialists else [None]:
            yield run(queue.reserve(kind, specialist))


def run(job: Job) -> Counter[str] | None:
    """Run a claimed job. Returns the counts of what it did, or None if it failed. Never raises."""
    try:
        with _lease_renewed(job):
            counts = _call(job)
        queue.finish(job)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        # Only the type, since an exception's message may quote a customer.
        cause = str(error) if isinstance(error, child.ChildFailed) else type(error).__name__
        with suppress(Error):  # without a database, the job runs again when its lease ends
            _fail(job, cause)
        return None
    metrics.count_job(job.kind, "ok")
    return counts or Counter()


def _call(job: Job) -> Counter[str] | None:
    kind = KINDS[job.kind]
    if job.specialist:
        return kind.function(job.specialist, **job.arguments)
    if not kind.specialists:
        return kind.function(**job.arguments)
    for specialist in kind.specialists():
        queue.enqueue_unless_pending(kind, specialist)
    return None


def _fail(job: Job, error: str) -> None:
    will_retry = queue.fail(job, error)
    metrics.count_job(job.kind, "failed" if will_retry else "given_up")
    if not will_retry:
        logger.error("Job %s (%s) was given up", job.pk, job.kind)


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    """So that a long job keeps its lease, although a killed one loses it soon."""
    has_ended = threading.Event()

    def renew() -> None:
        while not has_ended.wait(queue.LEASE.total_seconds() / 3):
            try:
                queue.renew(job)
            except Error as error:
                logger.warning("The lease of job %s could not be renewed: %s", job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()


def _work_forever() -> None:
    is_scheduled = False
    while True:
        queue.has_news.clear()
        try:
            if not is_scheduled:
                queue.schedule_recurring()
                is_scheduled = True
            run_due()
        except Exception as error:
            logger.warning("Background jobs could not be worked: %s", error)
        close_old_connections()  # gives PostgreSQL's back to the pool, and drops a broken one
        queue.has_news.wait(_POLL_SECONDS)

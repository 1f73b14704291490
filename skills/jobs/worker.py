"""Runs a job: for the `pool` of a server's worker, or at once for a caller that waits."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

from skills import metrics
from skills.jobs import child, queue
from skills.jobs.kinds import KINDS, Function, JobFailed, recurring
from skills.jobs.queue import Claimed
from skills.models import Specialist
from skills.models.plain_sql import PlainSql

logger = logging.getLogger(__name__)


def run_due() -> None:
    """Run jobs until none is due."""
    while job := queue.claim():
        run(job)


def run_recurring() -> Iterator[Counter[str] | None]:
    """Run one round of every recurring kind here and now, and yield each job's result."""
    for kind in recurring():
        for specialist in kind.specialists() if kind.specialists else [None]:
            yield run(queue.reserve(kind, specialist))


def run(job: Claimed) -> Counter[str] | None:
    """Returns the counts of what the job did, or None if it did not succeed. Never raises."""
    with _lease_renewed(job):
        return attempt(job)


def attempt(job: Claimed) -> Counter[str] | None:
    """The same, for a caller that renews the lease."""
    if job.was_interrupted:
        logger.warning("Job %s (%s) was interrupted", job.id, job.kind)
        metrics.count_job(job.kind, "interrupted")
    with suppress(Error):  # without a database, the job runs again when its lease ends
        if job.attempts <= queue.MOST_ATTEMPTS:
            return _try(job)
        _fail(job, queue.INTERRUPTED)
    return None


def _try(job: Claimed) -> Counter[str] | None:
    try:
        counts = _call(job, KINDS[job.kind].function)
        queue.finish(job)
    except queue.Later as later:
        queue.postpone(job, later.seconds)
        return None
    except JobFailed as failure:
        logger.warning("Job %s (%s) failed: %s", job.id, job.kind, str(failure))
        _fail(job, str(failure), permanent=failure.permanent)
        return None
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.id, job.kind)
        # Only the type, since an exception's message may quote a customer.
        _fail(job, str(error) if isinstance(error, child.ChildFailed) else type(error).__name__)
        return None
    metrics.count_job(job.kind, "ok")
    return counts or Counter()


def _call(job: Claimed, function: Function) -> Counter[str] | None:
    kind = KINDS[job.kind]
    if job.specialist_id:
        owner = PlainSql().first(Specialist, "id = :id", {"id": job.specialist_id})
        return function(owner, **job.arguments) if owner else None
    if not kind.specialists:
        return function(**job.arguments)
    for specialist in kind.specialists():
        queue.enqueue_unless_pending(kind, specialist)
    return None


def _fail(job: Claimed, error: str, *, permanent: bool = False) -> None:
    is_last = permanent or job.attempts >= queue.MOST_ATTEMPTS
    if is_last and (last_resort := KINDS[job.kind].last_resort):
        try:
            _call(job, last_resort)  # while the job still holds its key
        except Exception:
            logger.exception("The last resort of job %s (%s) failed", job.id, job.kind)
    will_retry = queue.fail(job, error, permanent=permanent)
    metrics.count_job(job.kind, "failed" if will_retry else "given_up")
    if not will_retry:
        logger.error("Job %s (%s) was given up", job.id, job.kind)


@contextmanager
def _lease_renewed(job: Claimed) -> Iterator[None]:
    """So that a long job keeps its lease, although a killed one loses it soon."""
    has_ended = threading.Event()

    def renew() -> None:
        while not has_ended.wait(queue.lease_seconds(job.kind) / 3):
            try:
                queue.renew(job)
            except Error as error:
                logger.warning("The lease of job %s could not be renewed: %s", job.id, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()

"""A server worker's job threads. One thread claims jobs, hands them out and renews their leases."""

import logging
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import close_old_connections

from skills import metrics
from skills.fairness import seats
from skills.fairness.seats import Seat
from skills.jobs import child, queue, worker
from skills.jobs.kinds import KINDS
from skills.jobs.queue import Claimed, Room

logger = logging.getLogger(__name__)

THREADS = 288  # for urgent jobs, which mostly wait; each is started when it is first needed
HEAVY_AT_ONCE = 2  # jobs that are not urgent, each of another organization
_KIND = "job"
_POLL_SECONDS = 1


def start() -> None:
    """Work jobs until this process ends. One that is cut short then runs again after its lease."""
    child.enable()
    metrics.declare_jobs(KINDS)
    threading.Thread(target=Pool().work_forever, name="jobs", daemon=True).start()


class Pool:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "job")  # a process that exits waits for these
        self._running: set[Claimed] = set()
        self._renewed_at = time.monotonic()
        self._is_exiting = False
        self._lacks_seats = False

    def work_forever(self) -> None:
        is_scheduled = False
        while True:
            queue.has_news.clear()
            try:
                if not is_scheduled:
                    queue.schedule_recurring()
                    is_scheduled = True
                self.start_due()
            except Exception as error:
                logger.warning("Background jobs could not be worked: %s", error)
            close_old_connections()  # gives PostgreSQL's back to the pool, and drops a broken one
            queue.has_news.wait(seats.HEAD_START_SECONDS if self._lacks_seats else _POLL_SECONDS)

    def start_due(self) -> None:
        """Start every due job that there is room for."""
        while True:
            self._renew()  # first, so that it never takes over a job of its own
            if self._is_exiting or not (job := queue.claim(self._room())):
                return
            self._start(job)

    def _start(self, job: Claimed) -> None:
        self._running.add(job)
        seat = Seat(job.organization_id, _KIND, self._on_free_seat)
        if not KINDS[job.kind].is_urgent:
            threading.Thread(target=self._run, args=[job, seat], name="job", daemon=True).start()
            return
        try:
            self._threads.submit(self._run, job, seat)
        except RuntimeError:  # the process is exiting, and takes no new work
            self._is_exiting = True
            self._running.discard(job)
            seat.leave()
            queue.postpone(job, 0)

    def _run(self, job: Claimed, seat: Seat) -> None:
        try:
            with seat.occupied():
                worker.attempt(job)
        finally:
            self._running.discard(job)
            close_old_connections()
            queue.has_news.set()  # for the next of its key, or one that had no room

    def _on_free_seat(self) -> None:
        if self._lacks_seats:
            queue.has_news.set()

    def _renew(self) -> None:
        if (now := time.monotonic()) - self._renewed_at > queue.URGENT_LEASE.total_seconds() / 5:
            if running := self._running.copy():
                queue.renew(*running)
            self._renewed_at = now

    def _room(self) -> Room:
        """As with `Shares`, an organization may have as many threads as are still free."""
        running = self._running.copy()
        urgent = [job for job in running if KINDS[job.kind].is_urgent]
        heavy = running.difference(urgent)
        free = THREADS - len(urgent)
        has_room = {True: free > 0, False: len(heavy) < HEAVY_AT_ONCE}
        threads = Counter(job.organization_id for job in urgent)
        unseated = {id_ for id_ in threads if not seats.has_room(id_, _KIND)}
        self._lacks_seats = bool(unseated)
        shares = Counter((job.kind, job.specialist_id) for job in urgent)
        return Room(
            [kind.name for kind in KINDS.values() if has_room[kind.is_urgent]],
            [id_ for id_, count in threads.items() if count >= free or id_ in unseated],
            [share for share, count in shares.items() if count >= KINDS[share[0]].at_once],
            [job.organization_id for job in heavy],
        )

"""Urgent jobs run side by side, within each one's share of a worker's threads."""

import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from skills.jobs import kinds, pool, queue, worker
from skills.models import Job
from tests.factories import SpecialistFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("only_the_tests_kinds")]


@pytest.fixture
def start_due(monkeypatch):
    """Gives the names of the jobs that have been started. None of them ends."""
    threads, started = pool.Pool(), []
    monkeypatch.setattr(
        threads, "_start", lambda job: (started.append(job), threads._running.add(job))
    )

    def start_due():
        threads.start_due()
        return [job.arguments["name"] for job in started]

    return start_due


def kind(name, **options):
    return kinds.job(name, name, **options)(lambda *specialist, name: None)


def test_heavy_jobs_run_one_at_a_time_and_hold_up_no_urgent_one(start_due):
    heavy, urgent = kind("heavy"), kind("urgent", is_urgent=True)
    for each, name in [(heavy, "fit"), (heavy, "index"), (urgent, "turn"), (urgent, "send")]:
        queue.enqueue(each, name=name)
    assert start_due() == ["fit", "turn", "send"]


def test_one_organizations_heavy_jobs_hold_up_no_others(start_due, specialist):
    heavy, rival, third = kind("heavy"), SpecialistFactory(), SpecialistFactory()
    for owner, name in [(specialist, "1"), (specialist, "2"), (rival, "rival"), (third, "third")]:
        queue.enqueue(heavy, owner, name=name)
    assert start_due() == ["1", "rival"]


def test_neither_a_specialist_nor_an_organization_takes_all_threads(
    start_due, specialist, monkeypatch
):
    monkeypatch.setattr(pool, "THREADS", 5)
    send, turn = kind("send", is_urgent=True, at_once=2), kind("turn", is_urgent=True)
    rival = SpecialistFactory()
    for each, owner in [(send, specialist), (turn, specialist), (turn, rival)]:
        for _ in range(3):
            queue.enqueue(each, owner, name=f"{each.name} {owner == rival}")
    assert start_due() == ["send False", "send False", "turn False", "turn True"]


def test_the_pool_renews_its_leases_before_it_claims(start_due, monkeypatch):
    queue.enqueue(kind("turn", is_urgent=True), name="long")
    start_due()
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    later = pool.time.monotonic() + 60
    monkeypatch.setattr(pool.time, "monotonic", lambda: later)
    assert start_due() == ["long"]
    assert timedelta(0) < Job.objects.get().due_at - timezone.now() <= queue.URGENT_LEASE


@pytest.mark.django_db(transaction=True)
def test_a_job_that_hangs_does_not_hold_up_another():
    other_has_run, threads, waited = threading.Event(), pool.Pool(), []
    hang = kinds.job("hang", "", is_urgent=True)(lambda: waited.append(other_has_run.wait(20)))
    queue.enqueue(hang)
    queue.enqueue(kinds.job("quick", "", is_urgent=True)(other_has_run.set))
    threads.start_due()
    threads._threads.shutdown()
    assert (waited, Job.objects.count()) == ([True], 0)


def test_a_job_that_asks_for_later_has_not_failed():
    def busy():
        raise queue.Later(30)

    queue.enqueue(kinds.job("busy", "")(busy))
    worker.run_due()
    job = Job.objects.get()
    assert (job.status, job.attempts, job.error) == ("waiting", 0, "")
    assert timedelta(seconds=25) < job.due_at - timezone.now() <= timedelta(seconds=30)


def test_a_permanent_failure_is_given_up_at_once_in_its_own_words():
    def refuse(name):
        raise kinds.JobFailed("The tool is gone.", permanent=True)

    seen = []
    queue.enqueue(kinds.job("no", "", last_resort=lambda name: seen.append(name))(refuse), name="a")
    worker.run_due()
    assert Job.objects.values_list("status", "error").get() == ("given_up", "The tool is gone.")
    assert seen == ["a"]

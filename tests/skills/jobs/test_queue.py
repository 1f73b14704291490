"""Claiming, ordering, retrying and scheduling jobs, and how failures are shown."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from skills import metrics
from skills.jobs import kinds, queue, worker
from skills.models import Job
from tests.admin_client import logged_in
from tests.factories import SpecialistFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("only_the_tests_kinds")]
committing = pytest.mark.django_db(transaction=True)


@pytest.fixture
def done():
    return []


@pytest.fixture
def note(done):
    return kinds.job("note", "Noting")(lambda *specialist, text: done.append(text))


@pytest.fixture
def broken():
    def fail(*specialist):
        raise ValueError("what a customer wrote")

    return kinds.job("broken", "Breaking <things>")(fail)


def let_time_pass():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def run_every_attempt():
    for _ in range(queue.MOST_ATTEMPTS):
        let_time_pass()
        worker.run_due()


@committing
def test_workers_at_once_run_each_job_once_and_in_order_within_its_key(note, done):
    for number in range(60):
        key = ["a", "b", "c", ""][number % 4]
        queue.enqueue(note, key=key, text=[key, number])

    def work(_):
        worker.run_due()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert sorted(number for _, number in done) == list(range(60))
    for key in "abc":
        numbers = [number for each, number in done if each == key]
        assert numbers == sorted(numbers)
    assert not Job.objects.exists()


def test_a_job_is_rolled_back_with_its_transaction(note):
    with transaction.atomic():
        queue.enqueue(note, text="never")
        transaction.set_rollback(True)
    assert queue.claim() is None


def test_a_failing_job_holds_up_its_key_until_it_is_given_up(note, broken, done):
    failing = queue.enqueue(broken, key="a")
    queue.enqueue(note, key="a", text="behind it")
    queue.enqueue(note, key="b", text="beside it")
    worker.run_due()
    failing.refresh_from_db()
    assert (done, failing.status, failing.attempts) == (["beside it"], "waiting", 1)
    run_every_attempt()
    assert done == ["beside it", "behind it"]
    left = Job.objects.values_list("status", "attempts", "error").get()
    assert left == ("given_up", queue.MOST_ATTEMPTS, "ValueError")


def test_a_killed_job_runs_again_after_its_lease_and_its_first_holder_changes_nothing(note, done):
    queue.enqueue(note, text="once more")
    killed = queue.claim()
    assert queue.claim() is None
    let_time_pass()
    second = queue.claim()
    queue.finish(killed)
    queue.fail(killed, "Late")
    assert Job.objects.values_list("status", "error").get() == ("running", queue.INTERRUPTED)
    worker.run(second)
    assert (done, Job.objects.count()) == (["once more"], 0)


def test_a_job_that_kills_every_worker_is_given_up(note, done):
    queue.enqueue(note, text="poison")
    for _ in range(queue.MOST_ATTEMPTS):
        assert queue.claim()
        let_time_pass()
    worker.run_due()
    assert (done, Job.objects.get().status) == ([], "given_up")


@committing
def test_a_long_job_renews_its_lease(monkeypatch):
    monkeypatch.setattr(queue, "LEASE", timedelta(seconds=0.03))
    renew, renewed, leases = queue.renew, threading.Event(), []
    monkeypatch.setattr(queue, "renew", lambda job: (renew(job), renewed.set()))

    def wait():
        assert renewed.wait(20)
        leases.append(Job.objects.get().due_at)

    job = queue.reserve(kinds.job("long", "Waiting")(wait))
    first_lease = Job.objects.get().due_at
    worker.run(job)
    assert leases[0] > first_lease


def test_a_kind_that_this_release_does_not_know_is_left_alone(note):
    queue.enqueue(note, text="for a newer worker")
    del kinds.KINDS["note"]
    assert queue.claim() is None


def test_a_round_makes_a_job_for_each_specialist_and_is_followed_by_another(specialist):
    other, seen = SpecialistFactory(), []
    both = [specialist, other]
    kinds.job("round", "A round", every=timedelta(hours=1), specialists=lambda: both)(seen.append)
    for _ in range(2):  # as two workers that start would
        queue.schedule_recurring()
        worker.run_due()
    assert seen == both
    assert Job.objects.get().due_at > timezone.now() + timedelta(minutes=59)


def test_a_round_that_is_given_up_comes_again_and_its_success_clears_the_failure():
    failures = [OSError()] * queue.MOST_ATTEMPTS

    def mend():
        if failures:
            raise failures.pop()

    kinds.job("round", "A round", every=timedelta(hours=1))(mend)
    queue.schedule_recurring()
    run_every_attempt()
    assert sorted(Job.objects.values_list("status", flat=True)) == ["given_up", "waiting"]
    let_time_pass()
    worker.run_due()
    assert Job.objects.values_list("status", "error").get() == ("waiting", "")


def test_a_failure_is_shown_to_its_own_organization_alone(broken, specialist, operator, outsider):
    queue.enqueue(broken)  # the installation's
    worker.run_due()
    assert "No job is failing" in operator.get("/admin/orgs/acme/jobs/").text
    queue.enqueue(broken, specialist)
    worker.run_due()
    page = operator.get("/admin/orgs/acme/jobs/").text
    assert "Breaking &lt;things&gt;" in page and "ValueError" in page and "Next try" in page
    assert "what a customer wrote" not in page
    run_every_attempt()
    assert "Given up" in operator.get("/admin/orgs/acme/jobs/").text
    assert "No job is failing" in logged_in(outsider).get("/admin/orgs/rival/jobs/").text


def test_attempts_are_counted_by_kind_and_outcome(note, broken, monkeypatch):
    monkeypatch.setattr(metrics, "_instruments", None)
    metrics.start()
    metrics.declare_jobs(kinds.KINDS)
    queue.enqueue(note, text="fine")
    queue.claim()  # and killed
    queue.enqueue(broken)
    run_every_attempt()
    lines = metrics.exposition().decode().splitlines()
    for kind, outcome, count in [
        ("note", "ok", 1),
        ("note", "interrupted", 1),
        ("note", "given_up", 0),
        ("broken", "failed", 4),
        ("broken", "given_up", 1),
    ]:
        assert f'skillengine_jobs_total{{kind="{kind}",outcome="{outcome}"}} {count}.0' in lines

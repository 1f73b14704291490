"""A real server does its jobs with no command."""

import json
from datetime import timedelta

import httpx
import psutil
import pytest
from django.utils import timezone

from executions.models import Execution
from skills.models import Job
from tests.definitions import ask, end, flow
from tests.server import serve
from tests.skills.semantic.samples import HOURS, REFUND, matched, taught
from tests.waiting import wait_until


def children_of_workers(server):
    workers = psutil.Process(server.process.pid).children()
    return [child for worker in workers for child in worker.children()]


@pytest.mark.django_db(transaction=True)
def test_serve_expires_a_run_and_fits_in_a_child_that_it_survives(api, specialist):
    api.publish("buy", flow("buy", ask("colour", "bye"), end("bye")))
    api.say("buy")
    runs = Execution.across_organizations
    runs.update(updated_at=timezone.now() - timedelta(days=2))
    variables = {"SKILLENGINE_LOG_FORMAT": "json", "SKILLENGINE_METRICS_TOKEN": "t" * 32}

    with serve(workers=2, environment=variables) as server:

        def publish(slug, examples):
            body = {"slug": slug, "definition": taught(examples), "publish": True}
            url = f"{server.url}/api/v1/orgs/acme/specialists/support/skills/"
            httpx.post(
                url, json=body, headers={"Authorization": f"Bearer {api.key}"}, timeout=60
            ).raise_for_status()

        wait_until(lambda: runs.get().end_reason == "expired", 60)
        assert children_of_workers(server) == []

        publish("refund", REFUND)
        assert matched(api, REFUND[0]) == ["refund"]
        (child,) = children_of_workers(server)
        child.kill()
        wait_until(lambda: len(child.threads()) == 1 and child.status() == psutil.STATUS_ZOMBIE, 60)
        publish("hours", HOURS)
        assert matched(api, HOURS[0]) == ["hours"]

        scraped = httpx.get(
            f"{server.url}/metrics", headers={"Authorization": "Bearer " + "t" * 32}
        )
        assert 'skillengine_jobs_total{kind="fit",outcome="given_up"} 0.0' in scraped.text
        assert 'skillengine_jobs_total{kind="expiry",outcome="ok"} 0.0' not in scraped.text
        assert not Job.objects.exclude(error="")
        children = children_of_workers(server)
        server.stop()
        assert server.process.returncode == 0
        lines = [json.loads(line) for line in server.log.splitlines() if server.url not in line]
        assert {line["level"] for line in lines} <= {"INFO"}
    wait_until(lambda: not any(map(is_alive, children)), 60)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

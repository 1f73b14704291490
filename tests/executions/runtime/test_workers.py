"""Two real servers on one database."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
import pytest

from executions.models import Thread, Waiter
from tests.definitions import ask, flow, guidance
from tests.executions.runtime.order_flow import ORDER_FLOW, executions, turns
from tests.server import serve

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def servers(tool):
    environment = {"SKILLENGINE_TOOL_ALLOW": tool.address}
    with serve(environment=environment) as first, serve(environment=environment) as second:
        yield first, second


@pytest.fixture
def say(api):
    with httpx.Client(headers={"Authorization": f"Bearer {api.key}"}, timeout=30) as client:

        def post(server, text, thread="t", **fields):
            body = {"thread": thread, "text": text, **fields}
            return (
                client.post(f"{server.url}{api.url}messages/", json=body).raise_for_status().json()
            )

        yield post


def test_no_warm_worker_serves_an_unpublished_skill(api, servers, say):
    api.publish("refunds", guidance("refund"))
    assert all(say(server, "refund")["source_refs"] for server in servers)
    api.ok("post", "skills/refunds/unpublish/")
    assert all(say(server, "refund")["abstain"] for server in servers)


def test_one_message_sent_twenty_times_at_once_is_one_step(api, tool, servers, say):
    api.publish("order", ORDER_FLOW)
    api.say("order")
    release = tool.hold()
    with ThreadPoolExecutor(20) as pool:
        sent = [pool.submit(say, servers[n % 2], "1", message_id="m") for n in range(20)]
        tool.wait_for_requests(1)
        release.set()
    answers = [each.result() for each in sent]
    assert answers == [answers[0]] * 20
    assert (
        answers[0]["reply"]
        == say(servers[0], "1", message_id="m")["reply"]
        == "Order 1 is shipped."
    )
    assert (len(tool.requests), len(turns(api))) == (1, 2)


def test_messages_that_wait_on_different_workers_keep_their_order(api, tool, servers, say):
    api.publish("order", ORDER_FLOW)
    api.say("order")
    release = tool.hold()
    texts = [f"waiting {n}" for n in range(6)]
    with ThreadPoolExecutor(7) as pool:
        sent = [pool.submit(say, servers[0], "1")]
        tool.wait_for_requests(1)
        for ahead, text in enumerate(texts):
            sent.append(pool.submit(say, servers[ahead % 2], text))
            while Waiter.objects.count() == ahead and not sent[-1].done():
                time.sleep(0.01)
        assert say(servers[0], "order", thread="another")["action"] == "ask"
        release.set()
    assert [each.result()["action"] for each in sent] == ["end"] + ["generate"] * 6
    assert [turn["text"] for turn in turns(api, thread="t")] == ["order", "1", *texts]
    assert not Waiter.objects.exists()


def test_two_triggers_at_once_start_one_run_and_store_both_turns(api, servers, say):
    for keyword in ("alpha", "beta"):
        api.publish(keyword, flow(keyword, ask("a", "b"), ask("b")))
    threads = [f"thread-{n}" for n in range(10)]
    with ThreadPoolExecutor(2) as pool:
        for thread in threads:
            list(pool.map(say, servers, ["alpha", "beta"], cycle([thread])))
    for thread in threads:
        assert [run["status"] for run in executions(api, thread=thread)] == ["in_progress"]
        assert sorted(turn["text"] for turn in turns(api, thread=thread)) == ["alpha", "beta"]


def test_another_server_finishes_the_call_of_one_that_was_killed(api, tool, servers, say):
    api.ok("patch", "../../tools/lookup/", {"idempotent": True})
    api.publish("order", ORDER_FLOW)
    api.say("order")
    release = tool.hold()
    with ThreadPoolExecutor(1) as pool:
        doomed = pool.submit(say, servers[0], "1", message_id="m")
        tool.wait_for_requests(1)
        servers[0].kill()
    assert isinstance(doomed.exception(), httpx.TransportError)
    release.set()
    thread = Thread.across_organizations.get()
    assert thread.lease_until - thread.updated_at.timestamp() == pytest.approx(20, abs=2)
    Thread.across_organizations.update(lease_until=thread.lease_until - 20)
    assert say(servers[1], "1", message_id="m")["reply"] == "Order 1 is shipped."
    assert len({request.headers["Idempotency-Key"] for request in tool.requests}) == 1

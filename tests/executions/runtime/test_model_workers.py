"""A real server is killed while the engine answers, and another takes over."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.executions.runtime.order_flow import turns
from tests.executions.runtime.test_leases import end_lease
from tests.executions.runtime.written import PLAIN, UNMATCHED, propose_refund
from tests.mock_model import calls
from tests.server import serve

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def kill_during(api, tool, provider):
    """Sends each thread's text, and kills the server once the mock holds a call from each."""

    def send_and_kill(mock, **texts):
        allowed = {"SKILLENGINE_TOOL_ALLOW": f"{tool.address},{provider.address}"}
        with serve(environment=allowed) as server, ThreadPoolExecutor(len(texts)) as pool:
            url, key = f"{server.url}{api.url}messages/", {"Authorization": f"Bearer {api.key}"}
            release, expected = mock.hold(), len(mock.requests) + len(texts)
            bodies = [{"thread": name, "text": t, "message_id": "m"} for name, t in texts.items()]
            doomed = [pool.submit(httpx.post, url, json=b, headers=key, timeout=60) for b in bodies]
            mock.wait_for_requests(expected, seconds=60)
            server.kill()
        assert all(isinstance(each.exception(), httpx.TransportError) for each in doomed)
        release.set()
        end_lease()

    return send_and_kill


def texts_on(api, thread):
    return [turn["text"] for turn in turns(api, thread=thread)]


def test_a_kill_during_a_model_call_loses_and_doubles_nothing(api, provider, kill_during):
    provider.script(
        lambda asked: (
            calls("decide", {"skill": "refunds"}) if "decide" in asked.tool_names else "Gladly."
        )
    )
    kill_during(provider, deciding=UNMATCHED, writing="refund", overtaken="refund")
    for thread, text in [("deciding", UNMATCHED), ("writing", "refund")]:
        turn = api.say(text, thread, message_id="m")
        assert (turn["reply"], turn["degraded"]) == ("Gladly.", False)
        assert (api.say(text, thread, message_id="m"), texts_on(api, thread)) == (turn, [text])

    assert api.say("refund, hello?", "overtaken")["reply"] == "Gladly."
    made, late = len(provider.requests), api.say("refund", "overtaken", message_id="m")
    assert (late["reply"], late["degraded"], len(provider.requests)) == (PLAIN, True, made)
    assert texts_on(api, "overtaken") == ["refund", "refund, hello?"]


def test_a_kill_during_an_agreed_tool_never_calls_it_twice(api, tool, provider, kill_during):
    for thread in ("retried", "overtaken"):
        propose_refund(api, provider, thread)
    kill_during(tool, retried="yes", overtaken="yes")
    assert api.say("yes", "overtaken")["transfer"]["code"] == "interrupted"
    for thread in ("retried", "overtaken"):
        assert api.say("yes", thread, message_id="m")["transfer"]["code"] == "interrupted"
        api.say("yes", thread)
    assert len(tool.requests) == 2
    assert texts_on(api, "retried") == ["refund order 17", "yes", "yes"]


def test_an_agreed_tool_that_deduplicates_is_called_with_one_id(api, tool, provider, kill_during):
    api.ok("patch", "../../tools/refund/", {"idempotent": True})
    propose_refund(api, provider)
    kill_during(tool, t="yes")
    assert api.say("yes", message_id="m")["reply"] == "It is on its way."
    first, second = (request.headers["Idempotency-Key"] for request in tool.requests)
    assert first == second


def test_a_kill_after_an_agreed_tool_has_answered_keeps_its_result(
    api, tool, provider, kill_during
):
    for thread in ("retried", "overtaken"):
        propose_refund(api, provider, thread)
    kill_during(provider, retried="yes", overtaken="yes")
    assert api.say("yes", "retried", message_id="m")["reply"] == "It is on its way."
    assert "shipped" in str(provider.asked[-1].tool_results)
    assert api.say("hello?", "overtaken")["transfer"]["code"] == "interrupted"
    assert len(tool.requests) == 2

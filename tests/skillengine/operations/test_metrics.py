from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from skills import metrics
from skills.models import Version
from tests.definitions import call, flow, guidance
from tests.executions.runtime.order_flow import ORDER_FLOW
from tests.server import serve
from tests.skillengine.operations import unruly_tools

TOKEN = "for-prometheus"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
MESSAGES = "/api/v1/orgs/{org}/specialists/{specialist}/messages"


def total(page, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
        if sample.name == f"skillengine_{name}" and labels.items() <= sample.labels.items()
    )


def scraped(server):
    return httpx.get(f"{server.url}/metrics", headers=BEARER, timeout=30).raise_for_status().text


@pytest.fixture
def scrape(client, settings, monkeypatch):
    settings.SKILLENGINE_METRICS_TOKEN = TOKEN
    monkeypatch.setattr(metrics, "_instruments", None)
    return lambda: client.get("/metrics", headers=BEARER).text


def test_with_no_token_set_there_is_no_page(client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer é", f"Basic {TOKEN}"])
def test_only_the_token_opens_it(client, scrape, header):
    assert client.get("/metrics", headers={"Authorization": header}).status_code == 401


def test_turns_replays_and_tool_calls_are_counted(api, tool, scrape):
    api.publish("order", ORDER_FLOW)
    for thread, status in [("a", 200), ("b", 500)]:
        tool.answer({"status": "shipped"}, status=status)
        api.ok("post", "start", {"thread": thread, "skill": "order"})
        api.say("7", thread, message_id="m")
    api.say("7", "a", message_id="m")
    page = scrape()
    assert total(page, "turns_total", action="ask", replay="false") == 2
    assert total(page, "turns_total", action="end", replay="false") == 1
    assert total(page, "turns_total", action="transfer", replay="false") == 1
    assert total(page, "turns_total", replay="true") == 1
    assert total(page, "tool_calls_total", outcome="ok") == 1
    assert total(page, "tool_calls_total", outcome="failed") == 1
    assert total(page, "tool_seconds_count") == 2
    assert total(page, "request_seconds_count", route=MESSAGES, status="200") == 3
    assert total(page, "degraded_turns_total") == 0


def test_a_timeout_is_told_from_other_failures(api, tool, scrape):
    api.ok("patch", "../../tools/lookup/", {"timeout_seconds": 1})
    api.publish("order", flow("order", call("found", "lookup")))
    tool.hold()
    api.say("order")
    assert total(scrape(), "tool_calls_total", outcome="timed_out") == 1


def test_no_label_holds_what_a_caller_wrote(api, client, scrape):
    api.say("canary", thread="canary")
    for path in ("/canary", "/api/canary", "/api/v1/orgs/canary/turns/", "/admin/canary/?q=canary"):
        client.get(path)
    page = scrape()
    assert total(page, "request_seconds_count") == 5
    assert "canary" not in page


@pytest.mark.django_db(transaction=True)
def test_a_server_adds_up_its_own_workers_dead_ones_too(api, post, settings):
    settings.SKILLENGINE_PYTHON_TOOLS = {"die": f"{unruly_tools.__name__}.die"}
    api.add_tool("die", function="die")
    api.publish("die", flow("die", call("dying", "die")))
    api.publish("corrupt", guidance("refund"))
    Version.across_organizations.filter(skill__slug="corrupt").update(definition=[])
    variables = {
        "SKILLENGINE_METRICS_TOKEN": TOKEN,
        "SKILLENGINE_PYTHON_TOOLS": unruly_tools.REGISTERED,
    }

    def say_hello(server, times):
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(lambda n: post(server, "hello", thread=str(n)), range(times))
            assert all(answer.is_success for answer in answers)

    with serve(workers=2, environment=variables) as first:
        say_hello(first, 20)
        with serve(environment=variables) as second:
            say_hello(first, 20)
            say_hello(second, 5)
            with pytest.raises(httpx.TransportError):
                post(second, "die")
            second.wait_until_ready()
            say_hello(second, 2)
            assert total(scraped(second), "turns_total") == 7
        for page in (scraped(first) for _ in range(4)):
            assert total(page, "turns_total", action="generate") == 40
            assert total(page, "degraded_turns_total") == 40
            assert total(page, "request_seconds_count", route=MESSAGES) == 40

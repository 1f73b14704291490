from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from skillengine import environment
from skills.models import ApiKey
from tests.api_client import Api
from tests.executions.runtime.order_flow import ORDER_FLOW, turns
from tests.server import serve


def statuses(api, count):
    return [api.request("get", "").status_code for _ in range(count)]


def let_pass(seconds):
    ApiKey.across_organizations.update(refilled_at=F("refilled_at") - seconds * 10**6)


def test_it_is_off_by_default_and_then_writes_nothing(api):
    with CaptureQueriesContext(connection) as queries:
        assert statuses(api, 1) == [200]
    assert not [query for query in queries if "UPDATE" in query["sql"]]


def test_a_throttled_turn_changes_nothing_and_works_after_the_wait(api, specialist, tool, settings):
    api.publish("order", ORDER_FLOW)
    host = Api(specialist, "runtime")
    settings.SKILLENGINE_RATE_LIMIT = (1, 3600)
    host.say("order")
    refused = host.request("post", "messages/", {"thread": "t", "text": "7", "message_id": "m"})
    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")
    assert refused["Content-Type"] == "application/problem+json"
    assert 3500 < int(refused["Retry-After"]) <= 3600
    assert (len(turns(api)), tool.requests) == (1, [])  # and another key is not held back
    let_pass(int(refused["Retry-After"]))
    assert host.say("7", message_id="m")["reply"] == "Order 7 is shipped."


def test_the_allowance_comes_back_evenly_and_is_never_more_than_whole(api, settings):
    settings.SKILLENGINE_RATE_LIMIT = (3, 3600)
    assert statuses(api, 5) == [200, 200, 200, 429, 429]
    let_pass(1200)
    assert statuses(api, 2) == [200, 429]
    let_pass(100_000)
    assert statuses(api, 4) == [200, 200, 200, 429]


def test_a_changed_limit_leaves_no_debt_from_the_old_one(api, settings):
    settings.SKILLENGINE_RATE_LIMIT = (1, 86_400)
    assert statuses(api, 2) == [200, 429]
    settings.SKILLENGINE_RATE_LIMIT = (2, 60)
    assert api.request("get", "")["Retry-After"] == "30"
    let_pass(30)
    assert statuses(api, 1) == [200]


def test_a_login_is_not_limited(api, client, owner, settings):
    settings.SKILLENGINE_RATE_LIMIT = (1, 3600)
    client.force_login(owner.user)
    assert [client.get(api.url).status_code for _ in range(2)] == [200, 200]


@pytest.mark.django_db(transaction=True)
def test_workers_share_one_allowance(post):
    limit = {"SKILLENGINE_RATE_LIMIT": "25/day"}
    with serve(workers=2, environment=limit) as server, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: post(server, "hello", thread=str(n)), range(60))
        assert Counter(answer.status_code for answer in answers) == {200: 25, 429: 35}


def test_the_schema_has_the_refusal(client):
    paths = client.get("/api/schema/").json()["paths"]
    refusals = [each["responses"]["429"] for path in paths.values() for each in path.values()]
    assert refusals
    assert all("Retry-After" in refusal["headers"] for refusal in refusals)


@pytest.mark.parametrize(
    ("value", "limit"),
    [("", None), ("off", None), ("600/minute", (600, 60)), (" 5 / Second", (5, 1))],
)
def test_the_variable_is_read(monkeypatch, value, limit):
    monkeypatch.setenv("SKILLENGINE_RATE_LIMIT", value)
    assert environment.read().rate_limit == limit


@pytest.mark.parametrize("value", ["0/minute", "-1/hour", "5/week", "1.5/day", "1000001/second"])
def test_a_limit_that_cannot_be_kept_is_refused(monkeypatch, value):
    monkeypatch.setenv("SKILLENGINE_RATE_LIMIT", value)
    with pytest.raises(ImproperlyConfigured, match="600/minute"):
        environment.read()

"""Credentials, errors and the schema: what all routes have in common."""

import io
import json
import re

import httpx
import pytest
from django.core.management import call_command
from django.db import OperationalError, connection
from django.test import Client
from jsonschema import Draft202012Validator

from skills.actions.keys import create_key, revoke_key
from skills.services import limits
from skills.services.errors import ThreadBusy
from tests.executions.channels.customers import Customer, add_channel
from tests.server import serve
from tests.skills.api.samples import URL, flow, guidance, invalid_paths, refusal


def bearer(key, **options):
    return Client(headers={"Authorization": f"Bearer {key}"}, **options)


def test_a_revoked_key_stops_working(api, owner):
    row, key = create_key(owner.actor, "member")
    assert bearer(key).get(api.url).status_code == 200
    revoke_key(owner.actor, row)
    refusal(bearer(key).get(api.url), 401, "unauthenticated")


def test_a_call_with_a_key_skips_sessions_but_not_the_check_of_its_host(api, owner):
    _, key = create_key(owner.actor, "member")
    response = bearer(key).get(api.url)
    assert not hasattr(response.wsgi_request, "session")
    assert response["Content-Length"] == str(len(response.content))
    assert response["X-Content-Type-Options"] == "nosniff"
    assert bearer(key).get(api.url, headers={"Host": "elsewhere.test"}).status_code == 400


@pytest.mark.parametrize(
    "header", ["Bearer", "Bearer ", "Bearer a b", "Bearer \xff\x00", "Basic x"]
)
def test_bad_credentials_are_401(api, header):
    refusal(Client(headers={"Authorization": header}).get(api.url), 401, "unauthenticated")


def test_a_login_needs_the_csrf_token_to_write_and_a_key_does_not(api, owner):
    body = {"data": {"persona": "Kind"}, "content_type": "application/json"}
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    assert "CSRF" in refusal(client.patch(api.url, **body), 403, "forbidden")["detail"]

    token = re.search(r'data-csrf-token="(\w+)"', client.get("/api/docs/").text)[1]
    headers = {"X-CSRFToken": token}
    assert client.patch(api.url, **body, headers=headers).json()["persona"] == "Kind"
    created = client.post(
        f"{api.org_url}specialists/", {"slug": "b"}, "application/json", headers=headers
    )
    assert created.json()["slug"] == "b"
    assert bearer(api.key, enforce_csrf_checks=True).patch(api.url, **body).status_code == 200


def test_a_deactivated_user_is_no_longer_logged_in(api, owner, client):
    client.force_login(owner.user)
    owner.user.is_active = False
    owner.user.save()
    refusal(client.get(api.url), 401, "unauthenticated")


@pytest.mark.parametrize("url", ["/api", "/api/", "/api/v2/x", "/api/v1/orgs/acme/x/", "/api/%0A"])
def test_an_unknown_url_is_a_problem(url):
    refusal(Client(enforce_csrf_checks=True).post(url), 404, "not_found")


def test_a_wrong_method_names_the_right_ones(api):
    response = api.request("delete", "")
    refusal(response, 405, "method_not_allowed")
    assert set(response["Allow"].split(", ")) == {"GET", "HEAD", "PATCH"}
    refusal(Client().post("/api/docs/"), 405, "method_not_allowed")


@pytest.mark.parametrize(
    "content_type", ["application/x-www-form-urlencoded", "text/plain; charset=latin-1", ""]
)
def test_json_is_spoken_whatever_the_headers_say(api, content_type):
    body = '{"persona": "لطيف"}'.encode()
    response = bearer(api.key).generic(
        "PATCH", api.url, body, content_type, headers={"Accept": "text/html"}
    )
    assert response.json()["persona"] == "لطيف"


def test_a_multipart_form_is_refused(api):
    response = bearer(api.key).post(f"{api.org_url}specialists/", {"slug": "b"})
    assert "JSON" in refusal(response, 400, "invalid")["detail"]


def test_a_host_that_is_not_allowed_is_a_problem(api):
    response = api.request("get", "", headers={"Host": "other.example"})
    assert "SKILLENGINE_ALLOWED_HOSTS" in refusal(response, 400, "invalid")["detail"]


@pytest.mark.parametrize(
    ("error", "status", "code", "retry_after"),
    [
        (OperationalError("no route to db.internal"), 503, "unavailable", "1"),
        (ThreadBusy("Busy."), 409, "thread_busy", "1"),
        (RuntimeError("db.internal"), 500, "internal_error", None),
    ],
)
def test_a_failure_is_a_problem_without_internals(api, error, status, code, retry_after):
    def fail(*query):
        raise error

    with connection.execute_wrapper(fail):
        response = bearer(api.key, raise_request_exception=False).get(api.url)
    refusal(response, status, code)
    assert response.get("Retry-After") == retry_after
    assert "db.internal" not in response.text


@pytest.mark.parametrize(
    "query",
    [
        *("cursor=abc", "cursor=%FF.%FF", "page_size=0", "page_size=201", "page_size=x"),
        *("thread=a%00", "thread=a&thread=b", "status=done", "skill_id=7"),
        *("started_after=soon", "started_before=0001-01-01T00:00:00%2B14:00"),
    ],
)
def test_a_bad_query_names_its_parameter(api, query):
    response = api.request("get", f"../../executions/?{query}")
    assert invalid_paths(response) == [query.partition("=")[0]]


@pytest.mark.django_db(transaction=True)
def test_a_body_without_content_length_is_read_up_to_the_limit(api):
    def patch(size):
        chunks = iter([b'{"persona":', b" " * (size - 18), b'"Kind"}'])
        headers = {"Authorization": f"Bearer {api.key}"}
        return httpx.patch(server.url + api.url, content=chunks, headers=headers, timeout=60)

    with serve() as server:
        assert patch(limits.REQUEST_BYTES).json()["persona"] == "Kind"
        assert patch(limits.REQUEST_BYTES + 1).json()["code"] == "too_large"


@pytest.fixture(scope="module")
def schema():
    return Client().get("/api/schema/").json()


def validator(schema, part):
    return Draft202012Validator({**part, "components": schema["components"]})


def test_the_schema_is_valid_and_lists_each_route_once(schema):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    assert schema["openapi"] == "3.1.0"
    assert all(path.endswith("/") for path in schema["paths"])
    references = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(schema)))
    assert references == set(schema["components"]["schemas"])


def test_the_schema_describes_a_definition_as_authors_write_it(schema):
    new_skill = validator(schema, {"$ref": "#/components/schemas/NewSkill"})
    assert new_skill.is_valid({"slug": "a", "definition": flow("lookup")})
    assert not new_skill.is_valid({"slug": "a", "definition": guidance(priority="high")})
    assert not new_skill.is_valid({"slug": "a", "definition": guidance(colour="red")})


def test_answers_fit_the_schema(api, specialist, schema):
    api.add_tool("lookup", url=URL)
    api.publish("orders", flow())
    values = {"org": "acme", "specialist": "support", "name": "lookup", "slug": "orders"}
    turn = api.say("my order")
    execution = turn["execution"]
    values |= {"id": execution["id"], "number": 1, "source_ref": f"{execution['skill_id']}:1"}
    reads = {path: item["get"] for path, item in schema["paths"].items() if "get" in item}
    assert reads
    values["test"] = api.ok("post", "tests/", {"name": "A", "turns": [{"text": "hi"}]})["id"]
    connection = {"name": "lookup", "provider": "openai", "model": "small", "api_key": "key"}
    api.ok("post", "../../models/", connection)
    customer = Customer(add_channel(specialist))
    customer.says("my order")
    ids = {
        "articles": api.ok("post", "articles/", {"title": "Delivery", "text": "Two days."})["id"],
        "channels": customer.channel.id,
        "conversations": customer.conversation.id,
        "reviews": api.ok("post", "skills/orders/reviews/")["id"],
    }
    for path, operation in reads.items():
        if not path.startswith("/api/"):
            continue  # a visitor's routes take no key
        for name, id_ in ids.items():
            path = re.sub(rf"/{name}/{{\w+}}/", f"/{name}/{id_}/", path)
        described = operation["responses"]["200"]["content"]["application/json"]["schema"]
        url = path.replace("{id}/explain/", f"{turn['id']}/explain/?skill=orders").format(**values)
        validator(schema, described).validate(bearer(api.key).get(url).json())


def test_the_schema_browser_runs_only_its_own_files(client):
    page = client.get("/api/docs").text
    scripts = re.findall(r'<script src="(/static/[^"]+)"></script>', page)
    assert len(scripts) == page.count("<script") == 2
    assert [client.get(script).status_code for script in scripts] == [200, 200]

"""Schemathesis sends the example shop valid and invalid requests made from the OpenAPI schema.

A longer run adds the schema's boundary values, and prints the statuses of each operation:

    EXAMPLES=30 pytest -s tests/contracts/test_generated_requests.py
"""

import json
import os
import socket
from collections import Counter

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.test import Client, TestCase
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi.checks import ignored_auth, positive_data_acceptance

from skillengine.example_shop.loader import SPECIALIST, add_shop
from skills.models import Specialist
from tests.api_client import Api
from tests.definitions import end, flow, guidance
from tests.executions.channels.customers import Customer, add_channel
from tests.executions.channels.web.visitors import Browser
from tests.skills.import_export.articles.files import line, pdf

IS_LONG = "EXAMPLES" in os.environ
EXAMPLES = int(os.environ.get("EXAMPLES", 3))  # valid ones for each operation, and as many invalid
ADVICE = guidance("advice", tools=["spare"], red_lines=[{"rule": "No 0.", "pattern": "0"}])

NOT_CHECKED = [
    # Much that is refused cannot be said in JSON Schema: a dangling step id, an unknown time
    # zone, a cursor that was never given out.
    positive_data_acceptance,
    # tests/access tries each route without a key, and with every role's.
    ignored_auth,
]


@pytest.fixture
def nothing_calls_out(monkeypatch):
    """A generated tool is rolled back before it can be bound, and could reach nothing anyway."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("This test has no network.")

    monkeypatch.setattr("skills.tools.calling.call_endpoint", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []


@pytest.fixture
def shop(db, nothing_calls_out):
    with TestCase.captureOnCommitCallbacks(execute=True):
        organization = add_shop()
    return Api(Specialist.objects.of(organization.id).get(slug=SPECIALIST))


@pytest.fixture
def source_ref(shop):
    shop.add_tool("spare", function="example_shop.order_lookup")
    shop.ok("post", "../../models/", {"name": "spare", "provider": "openai", "model": "small"})
    return f"{shop.publish('advice', ADVICE)['id']}:1"


@pytest.fixture
def visitor(specialist, api):
    """Of another organization's web chat, with an answer to rate."""
    api.publish("hours", flow("hours", end("done", "From nine.")))
    visitor = Browser(add_channel(specialist, messages_per_visitor=10_000)).arrives()
    *_, visitor.answer = visitor.says("hours")
    return visitor


@pytest.fixture
def document(shop, source_ref, visitor):
    """The schema, with the names of things that exist, so that requests get past 404."""
    test = shop.ok("post", "tests/", {"name": "Greeting", "turns": [{"text": "hello"}]})
    *_, turn = (shop.say(text, "done") for text in ("zebras", "where is my order?", "12345678"))
    shop.say("I want to return an item", "waiting")
    article = shop.ok("post", "articles/", {"title": "Hours", "text": "We open at nine."})
    customer = Customer(add_channel(Specialist.across_organizations.get(organization__slug="demo")))
    customer.says("I want to return an item")
    in_paths = {
        "{conversation}": str(customer.conversation.id),
        "chat/{channel}": f"chat/{visitor.channel.id}",
        "channels/{channel}": f"channels/{customer.channel.id}",
        "{org}": "demo",
        "{specialist}": SPECIALIST,
        "{slug}": "order-status",
        "{number}": "1",
        "{name}": "spare",
        "{test}": test["id"],
        "{review}/withdraw": shop.ok("post", "skills/advice/reviews/")["id"] + "/withdraw",
        "{review}": Api(shop.specialist).ok("post", "skills/order-status/reviews/")["id"],
        "{source_ref}": source_ref,
        "articles/{article}": f"articles/{article['id']}",
        "executions/{id}": f"executions/{turn['execution']['id']}",
        "turns/{id}": f"turns/{turn['id']}",
    }
    # By "model.field", or by name for any field or query parameter.
    likely = {
        "thread": "waiting",
        "skill": "return-item",
        "specialist": SPECIALIST,
        "cursor": "",
        "after": visitor.cursor,
        "language": "ar",
        "default_language": "en",
        "region": "AE",
        "time_zone": "Asia/Dubai",
        "source_refs": [source_ref],
        "call_id": "call-1",
        "definition": ADVICE,
        "revision": None,
        "drafts": ["order-status"],
        "at": "2026-03-01T09:30:00Z",
        "function": "example_shop.order_lookup",
        "url": "",
        "CallToolRequest.name": "spare",
    }
    document = Client().get("/api/schema/").json()
    document["paths"] = dict(_filled(*each, in_paths) for each in document["paths"].items())
    _favour(likely, document)
    return document


def _favour(likely, part):
    """Allows nothing new, but has the values tried often."""
    if isinstance(part, list):
        part = dict(enumerate(part))
    if not isinstance(part, dict):
        return
    for child in part.values():
        _favour(likely, child)
    is_sent = part.get("additionalProperties") is False
    fields = part.get("properties", {}) if is_sent else {}
    if part.get("in") == "query" and part["schema"] == {"type": "string"}:
        fields = {part["name"]: part["schema"]}
    for name, field in fields.items():
        for key in {name, f"{part.get('title')}.{name}"} & likely.keys():
            value, anything = likely[key], dict(field)
            field.clear()
            field.update(anyOf=[{"const": value}, anything], examples=[value])


@pytest.fixture
def application(document):
    """It leaves the test's transaction open. Set up last: Django's test client would undo that."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def _filled(path, operations, values):
    for placeholder, value in values.items():
        path = path.replace(placeholder, value)
    assert "{" not in path, "A new path parameter needs a real value."
    for operation in operations.values():
        operation["parameters"] = [p for p in operation["parameters"] if p["in"] != "path"]
    return path, operations


def sound_case(operation, source_ref, visitor):
    """A request that must succeed, since a few generated ones may all be refused."""
    skill = {"slug": "new", "definition": guidance("new")}
    test = {"name": "New", "turns": [{"text": "hello"}]}
    article = {"title": "New", "text": "Hello."}
    name = operation.definition.raw["operationId"]
    if name == "import_skills":
        file = json.dumps({"format": 1, "skills": [skill]}).encode()
        return operation.Case(body={"file": file}, media_type="multipart/form-data")
    if name == "import_articles":
        file = pdf(line("We open at nine.", 700))  # which Schemathesis names by its type
        return operation.Case(body={"file": file}, media_type="multipart/form-data")
    if not operation.body:
        return operation.Case(query={"skill": "return-item"} if name == "explain_turn" else {})
    bodies = {
        "hand_over": {"thread": "waiting", "reason": "Upset"},
        "abandon": {"thread": "waiting"},
        "call_tool": {"name": "spare", "source_refs": [source_ref]},
        "chat_rate": {"message": visitor.answer["id"], "helpful": True},
        "chat_write": {"text": "hello", "message_id": "1"},
        "check_reply": {"text": "It costs 0.", "source_refs": [source_ref]},
        "create_article": article,
        "create_channel": {"kind": "web"},
        "create_model": {"name": "new", "provider": "anthropic", "model": "small"},
        "create_skill": skill,
        "create_specialist": {"slug": "new"},
        "create_test": test,
        "create_tool": {"name": "new", "function": "example_shop.order_lookup"},
        "erase": {"thread": "done"},
        "evaluate": {"text": "hello"},
        "replace_article": article,
        "replace_test": test,
        "reply_to_conversation": {"text": "Hello"},
        "save_draft": {"definition": skill["definition"]},
        "search_articles": {"text": "hello"},
        "start": {"thread": "new", "skill": "return-item"},
        "take_turn": {"thread": "new", "text": "hello"},
        "toggle_skill": {"enabled": False},
    }
    return operation.Case(body=bodies.get(name, {}), media_type="application/json")


def generated_cases(operation):
    cases = []
    for mode in GenerationMode if operation.body or operation.query else [GenerationMode.POSITIVE]:

        @given(operation.as_strategy(mode))
        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        def collect(case):
            cases.append(case)

        collect()
    if IS_LONG:
        cases += operation.schema.iter_coverage_cases(
            operation,
            generation_modes=list(GenerationMode),
            generation_config=operation.schema.config.generation,
        )
    # An empty object in a query is sent as nothing, so the server never sees what was wrong.
    return [case for case in cases if [{}] not in (case.query or {}).values()]


def test_every_answer_is_as_the_schema_says(application, shop, document, source_ref, visitor):
    schema = schemathesis.openapi.from_dict(document, config=schemathesis.Config())
    schema.app = application
    refusals = schema.config.checks.negative_data_rejection
    refusals.expected_statuses = [*refusals.expected_statuses, "413"]  # too long a text may be huge
    findings, statuses = {}, {}
    for operation in (each.ok() for each in schema.get_all_operations()):
        name = operation.definition.raw["operationId"]
        seen = statuses[name] = Counter()
        bearer = visitor.token if name.startswith("chat_") else shop.key
        sound = sound_case(operation, source_ref, visitor)
        for case in [sound, *generated_cases(operation)]:
            with transaction.atomic():
                response = case.call(headers={"Authorization": f"Bearer {bearer}"})
                transaction.set_rollback(True)  # every request meets the same shop
            seen[response.status_code] += 1
            if case is sound and not 200 <= response.status_code < 300:
                findings[f"{name}: a sound request was refused"] = response.text
            try:
                case.validate_response(response, excluded_checks=NOT_CHECKED)
            except FailureGroup as group:
                for failure in group.exceptions:
                    sent = f"query {case.query!r}, body {case.body!r}"
                    findings.setdefault(f"{name}: {failure.title}: {failure.message}", sent)
        print(name, dict(sorted(seen.items())))
    print(len(statuses), "operations,", sum(map(Counter.total, statuses.values())), "cases")

    assert not findings, "\n\n".join(f"{what}\n{sent:.1000}" for what, sent in findings.items())

"""Rules that hold for every route, found by walking the URLconf."""

import json
import re
from dataclasses import dataclass

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import URLResolver, get_resolver

from skills.api.base import OrganizationView
from skills.api.problems import unknown_route
from skills.models import Organization, Specialist
from skills.services import limits
from tests.api_client import Api, make_key
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory, SpecialistFactory
from tests.skills.api.samples import URL, everything_stored, flow, guidance, invalid_paths, refusal
from tests.snapshots import made_once

ORG = "api/v1/orgs/<slug:org>/"
SPECIALIST = "specialists/<slug:specialist>/"
SKILL = f"{SPECIALIST}skills/<slug:slug>/"
CONVERSATION = "conversations/<uuid:conversation>/"
IMPORT = f"{SPECIALIST}import/"  # takes a file; the tests of importing send it bad ones
IMPORT_ARTICLES = f"{SPECIALIST}articles/import/"
FILE_NAMES = {IMPORT: "skills.json", IMPORT_ARTICLES: "hours.txt"}
TEST_TURN = {"text": "hi", "at": "2026-03-01T09:30:00Z", "expect": {"reply_contains": []}}
MODEL = {"name": "lookup", "provider": "openai", "model": "small"}
ARTICLE = {"title": "Hours", "text": "From nine.", "url": URL, "questions": ["When?"]}
CHANNEL = {"kind": "web", "config": {"allowed_origins": ["https://shop.example"]}}
PUBLIC = {"api/schema/", "api/schema", "api/docs/", "api/docs"}

# Stated here, not read from the views, so that a view that asks for too little is caught.
READERS = {"owner", "admin", "member", "admin key", "member key"}
AUTHORS = {"owner", "admin", "admin key"}
HOSTS = {"owner", "admin key", "runtime key"}
AGENTS = AUTHORS | {"agent", "agent key"}
EVALUATORS = READERS | HOSTS
EVERYONE = EVALUATORS | AGENTS

# For each route that takes more than GET: who may call it, and a body that it accepts.
WRITES = {
    ("post", "specialists/"): (AUTHORS, {"slug": "new", "name": "New"}),
    ("patch", SPECIALIST): (AUTHORS, {"persona": "Kind"}),
    ("post", "tools/"): (AUTHORS, {"name": "new", "url": URL, "description": "New"}),
    ("patch", "tools/<slug:name>/"): (AUTHORS, {"description": "Changed"}),
    ("post", "tools/<slug:name>/rotate-secret/"): (AUTHORS, None),
    ("delete", "tools/<slug:name>/"): (AUTHORS, None),
    ("post", "models/"): (AUTHORS, {**MODEL, "name": "new", "base_url": URL, "api_key": "k"}),
    ("patch", "models/<slug:name>/"): (AUTHORS, {"provider": "anthropic", "base_url": URL}),
    ("delete", "models/<slug:name>/"): (AUTHORS, None),
    ("post", f"{SPECIALIST}skills/"): (AUTHORS, {"slug": "new", "definition": guidance()}),
    ("put", SKILL): (AUTHORS, {"definition": guidance(), "revision": 1}),
    ("delete", SKILL): (AUTHORS, None),
    ("post", f"{SKILL}publish/"): (AUTHORS, {"note": "Again", "version": 1}),
    ("post", f"{SKILL}unpublish/"): (AUTHORS, {}),
    ("put", f"{SKILL}toggle/"): (AUTHORS, {"enabled": False}),
    ("post", IMPORT): (AUTHORS, {"format": 1, "skills": [{"slug": "a", "definition": guidance()}]}),
    ("post", f"{SPECIALIST}articles/"): (AUTHORS, ARTICLE),
    ("put", f"{SPECIALIST}articles/<uuid:article>/"): (AUTHORS, {**ARTICLE, "text": "From ten."}),
    ("delete", f"{SPECIALIST}articles/<uuid:article>/"): (AUTHORS, None),
    ("post", f"{SPECIALIST}articles/search/"): (EVALUATORS, {"text": "hours", "language": "en"}),
    ("post", IMPORT_ARTICLES): (AUTHORS, "We open at nine."),
    ("post", f"{SPECIALIST}channels/"): (AUTHORS, {**CHANNEL, "name": "New", "enabled": False}),
    ("patch", f"{SPECIALIST}channels/<uuid:channel>/"): (AUTHORS, {"config": {"title": "Hi"}}),
    ("delete", f"{SPECIALIST}channels/<uuid:channel>/"): (AUTHORS, None),
    ("post", f"{SPECIALIST}tests/"): (AUTHORS, {"name": "New", "turns": [TEST_TURN]}),
    ("put", f"{SPECIALIST}tests/<uuid:test>/"): (AUTHORS, {"name": "Other", "turns": [TEST_TURN]}),
    ("delete", f"{SPECIALIST}tests/<uuid:test>/"): (AUTHORS, None),
    ("post", f"{SPECIALIST}tests/run/"): (READERS, {"drafts": ["orders"]}),
    ("post", f"{SPECIALIST}messages/"): (HOSTS, {"thread": "t", "text": "hi", "context": {"a": 1}}),
    ("post", f"{SPECIALIST}evaluate/"): (EVALUATORS, {"text": "hi", "context": {"a": 1}}),
    ("post", f"{SPECIALIST}start/"): (HOSTS, {"thread": "u", "skill": "orders", "data": {"a": 1}}),
    ("post", f"{SPECIALIST}call-tool/"): (HOSTS, {"name": "sample", "source_refs": ["<advice>"]}),
    ("post", f"{SPECIALIST}check-reply/"): (HOSTS, {"text": "hi", "source_refs": ["<advice>"]}),
    ("post", f"{SPECIALIST}hand-over/"): (HOSTS, {"thread": "t", "reason": "Upset"}),
    ("post", f"{SPECIALIST}abandon/"): (HOSTS, {"thread": "t"}),
    ("post", f"{SPECIALIST}erase/"): (AUTHORS, {"thread": "t"}),
    ("post", f"{CONVERSATION}take/"): (AGENTS, {"force": True}),
    ("post", f"{CONVERSATION}release/"): (AGENTS, {}),
    ("post", f"{CONVERSATION}close/"): (AGENTS, {}),
    ("post", f"{CONVERSATION}reply/"): (AGENTS, {"text": "hi", "private": True, "message_id": "1"}),
}


def _patterns(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _patterns(each.url_patterns, prefix + str(each.pattern))
        else:
            yield (prefix + str(each.pattern)).lstrip("^"), each.callback


UNDER_API = [
    (pattern, view)
    for pattern, view in _patterns(get_resolver().url_patterns)
    if pattern.startswith("api") and pattern not in PUBLIC and view is not unknown_route
]


@dataclass(frozen=True)
class Route:
    method: str
    pattern: str

    @property
    def rule(self):
        """A `KeyError` here means that a new route must be added to `WRITES`."""
        if self.method == "get":
            return AGENTS if self.pattern.startswith(f"{ORG}conversations/") else READERS, None
        return WRITES[self.method, self.pattern.removeprefix(ORG)]

    def url(self, values):
        """A `KeyError` here means that a new kind of parameter must be added to `world`."""
        return "/" + re.sub(r"<\w+:(\w+)>", lambda found: values[found[1]], self._named)

    @property
    def _named(self):
        return self.pattern.replace("turns/<uuid:id>", "turns/<uuid:turn>")

    @property
    def parameters(self):
        return re.findall(r"<\w+:(\w+)>", self._named)

    @property
    def query(self):
        return "?skill=orders" if self.pattern.endswith("/explain/") else ""

    def send(self, client, values, body=None, url=None):
        if body is None:
            body = "" if self.rule[1] is None else json.dumps(self.rule[1])
        if isinstance(body, str):
            body = body.replace("<advice>", values["advice"])
        kind = "application/json"
        if self.takes_a_file:
            form = {"file": ContentFile(body, FILE_NAMES[self.pattern.removeprefix(ORG)])}
            kind, body = MULTIPART_CONTENT, encode_multipart(BOUNDARY, form)
        return client.generic(self.method.upper(), url or self.url(values), body, kind)

    @property
    def takes_a_file(self):
        return self.pattern.removeprefix(ORG) in FILE_NAMES

    def __str__(self):
        return f"{self.method} {self.pattern.removeprefix(ORG)}"


ROUTES = [
    Route(method, pattern)
    for pattern, view in UNDER_API
    for method in ("get", "post", "put", "patch", "delete")
    if pattern.endswith("/") and hasattr(getattr(view, "cls", None), method)
]
every_route = pytest.mark.parametrize("route", ROUTES, ids=str)
every_body = pytest.mark.parametrize(
    "route",
    [route for route in ROUTES if route.method not in ("get", "delete") and not route.takes_a_file],
    ids=str,
)


@pytest.fixture
def world(db):
    """A value for each URL parameter, naming something that exists."""
    return made_once("every route", _make_world)


@pytest.fixture
def organization(world):
    return Organization.objects.get(slug="acme")


def _make_world():
    api = Api(SpecialistFactory(organization__slug="acme", slug="support"))
    api.add_tool("lookup", url=URL)
    api.ok("post", "../../models/", MODEL)
    skill = api.publish("orders", flow())
    api.add_tool("sample", function="example_shop.order_lookup")
    advice = api.publish("advice", {**guidance(), "tools": ["sample"]})
    turn = api.say("my order")
    (customer := Customer(add_channel(Specialist.across_organizations.get()))).says("hello")
    return {
        "conversation": str(customer.conversation.id),
        "advice": f"{advice['id']}:1",
        "org": "acme",
        "specialist": "support",
        "name": "lookup",
        "slug": "orders",
        "number": "1",
        "test": api.ok("post", "tests/", {"name": "Saved", "turns": [TEST_TURN]})["id"],
        "article": api.ok("post", "articles/", ARTICLE)["id"],
        "channel": api.ok("post", "channels/", CHANNEL)["id"],
        "source_ref": f"{skill['id']}:1",
        "id": turn["execution"]["id"],
        "turn": turn["id"],
    }


def client_for(organization, caller):
    role, _, is_key = caller.partition(" ")
    if is_key:
        return Client(headers={"Authorization": f"Bearer {make_key(organization, role)}"})
    client = Client()
    client.force_login(MembershipFactory(organization=organization, role=role).user)
    return client


@pytest.fixture
def admin(organization):
    return client_for(organization, "admin key")


def test_every_route_is_on_the_base_view_and_has_both_spellings():
    patterns = {pattern for pattern, _ in UNDER_API}
    for pattern, view in UNDER_API:
        assert pattern.startswith(ORG)
        assert issubclass(view.cls, OrganizationView)
        assert {pattern.rstrip("/"), pattern.rstrip("/") + "/"} <= patterns
    writes = {(r.method, r.pattern.removeprefix(ORG)) for r in ROUTES if r.method != "get"}
    assert writes == set(WRITES)


@every_route
def test_a_stranger_learns_and_changes_nothing(route, world, outsider):
    outsider.user.is_staff = outsider.user.is_superuser = True
    outsider.user.save()
    superuser = Client()
    superuser.force_login(outsider.user)
    strangers = [superuser, *(client_for(outsider.organization, each) for each in EVERYONE)]
    before = everything_stored()

    anonymous = route.send(Client(), world)
    refusal(anonymous, 401, "unauthenticated")
    assert anonymous["WWW-Authenticate"] == "Bearer"
    for stranger in strangers:
        problem = refusal(route.send(stranger, world), 404, "not_found")
        assert problem == route.send(stranger, {**world, "org": "nobody"}).json()
    assert everything_stored() == before


@every_route
def test_nothing_is_reached_through_another_organizations_address(route, world, outsider):
    rival = Api(SpecialistFactory(organization=outsider.organization, slug="own"))
    client = Client(headers={"Authorization": f"Bearer {rival.key}"})
    before = everything_stored()

    response = route.send(client, {**world, "org": "rival"})

    if "<" in route.pattern.removeprefix(ORG):
        refusal(response, 404, "not_found")
        assert everything_stored() == before
    elif route.method == "get":
        assert [row.get("slug") for row in response.json()["results"]] in ([], ["own"])
    else:
        assert response.status_code == 201


@every_route
def test_a_role_too_low_is_forbidden_and_changes_nothing(route, world, organization):
    clients = [client_for(organization, caller) for caller in EVERYONE - route.rule[0]]
    before = everything_stored()
    for client in clients:
        refusal(route.send(client, world), 403, "forbidden")
    assert everything_stored() == before


@every_route
def test_each_allowed_role_gets_through_with_or_without_the_slash(route, world, organization):
    for caller in route.rule[0]:
        client = client_for(organization, caller)
        for url in (route.url(world), route.url(world).rstrip("/")):
            with transaction.atomic():
                response = route.send(
                    client, world, json.dumps(route.rule[1] or {}), url + route.query
                )
                transaction.set_rollback(True)
            assert 200 <= response.status_code < 300, (caller, url, response.content)


@every_route
def test_an_unknown_query_parameter_is_refused(route, world, admin):
    response = admin.generic(route.method.upper(), route.url(world) + "?colour=red")
    assert invalid_paths(response) == ["colour"]


@every_route
def test_nul_in_the_url_is_not_found(route, world, admin):
    for name in route.parameters:
        refusal(route.send(admin, {**world, name: world[name] + "%00"}), 404, "not_found")


@every_body
def test_an_unreadable_body_is_refused_with_its_cause(route, world, admin):
    before = everything_stored()
    for body, cause in [
        ('{"a": ', "not valid JSON"),
        (b'{"a": "\xff"}', "not UTF-8"),
        ('{"a": "\x00"}', "not valid JSON"),
        ("[]", "object"),
        ("null", "object"),
        ('"text"', "object"),
        ('{"a": 1e999}', "finite"),
        ('{"a": NaN}', "finite"),
        ('{"a": ' + "9" * 5_000 + "}", "64 bits"),
        ("[" * 5_000 + "]" * 5_000, "nested"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested"),
        (json.dumps({**route.rule[1], "colour": "red"}), "colour: Unknown key"),
    ]:
        assert cause in refusal(route.send(admin, world, body), 400, "invalid")["detail"]
    oversized = json.dumps({"a": "x" * limits.REQUEST_BYTES})
    assert "2 MB" in refusal(route.send(admin, world, oversized), 413, "too_large")["detail"]
    assert everything_stored() == before


def _with_each_value_replaced(data, value):
    for key in data if isinstance(data, dict) else range(len(data)):
        inner = isinstance(data[key], dict | list)
        for new in [value, *(_with_each_value_replaced(data[key], value) if inner else ())]:
            changed = data.copy()
            changed[key] = new
            yield changed


@every_body
def test_wrong_types_and_nul_are_refused_or_cleaned(route, world, admin):
    for value in [None, True, -1, 2**64 - 1, 1.5, "", "a\x00\ud800", [], [[]], {}, {"\x00": {}}]:
        for body in _with_each_value_replaced(route.rule[1], value):
            response = route.send(admin, world, json.dumps(body))
            names_nothing = re.search("no live skill|offers the tool", response.text)
            assert names_nothing or response.status_code in (200, 201, 204, 400, 409), body
            assert b"\\u0000" not in response.content

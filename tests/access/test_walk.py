"""Every route and page of the URL table, as everyone: what each may do, and what it may not."""

import re
from copy import deepcopy
from dataclasses import dataclass, replace
from inspect import unwrap
from itertools import product
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.http import HttpResponse
from django.urls import URLResolver, get_resolver

from skills.admin.base import Page
from skills.api.base import OrganizationView
from skills.models import ModelConnection
from tests.access import callers
from tests.access.endpoints import ADMIN, API, Endpoint
from tests.access.table import (
    EVALUATORS,
    FOR_THE_WHOLE_ORGANIZATION,
    OUTSIDE,
    OWN_PAGES,
    PAGES,
    ROUTES,
    S,
)
from tests.access.world import SECRET, make_world

EVERYONE = sorted(EVALUATORS | {"agent", "agent key"})
LOGIN = "/admin/login/"
_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b.*?\b(skills|executions|auth|mfa)_", re.DOTALL)


@pytest.fixture
def world(db, mock):
    world = make_world()
    ModelConnection.across_organizations.update(base_url=mock.url)  # one page calls it
    return world


@dataclass
class Visit:
    response: HttpResponse
    has_written: bool
    has_leaked: bool

    @property
    def outcome(self):
        """In a word: "done", "sent to <address>", or the status and any problem's code."""
        response = self.response
        target = response.get("Location", "").partition("?")[0]
        if target == LOGIN or target == "/admin/sign-in/":
            return f"sent to {target}"
        if response.status_code < 400:
            return "done"
        is_problem = response["Content-Type"] == "application/problem+json"
        return f"{response.status_code} {response.json()['code'] if is_problem else 'page'}"


def visit(client, endpoint, world, url=None):
    """Leaves the database and the client as they were."""
    statements, cookies = [], deepcopy(client.cookies)

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        response = endpoint.send(client, world, url=url)
        transaction.set_rollback(True)
    client.cookies = cookies
    shown = "" if response.streaming else response.content.decode(errors="replace")
    has_leaked = SECRET in shown.replace(endpoint.url(world), "")
    return Visit(response, any(map(_WRITE.match, statements)), has_leaked)


def walk(client, world, expected, endpoints=(*ROUTES, *PAGES)):
    """`expected` gives an endpoint's outcome. A refusal shows and stores nothing."""
    faults = []
    for endpoint in endpoints:
        seen, wanted = visit(client, endpoint, world), expected(endpoint)
        if seen.outcome != wanted:
            faults.append(f"{endpoint}: {seen.outcome}, not {wanted}")
        elif wanted != "done" and (seen.has_written or seen.has_leaked):
            faults.append(f"{endpoint}: was refused, but stored or showed something")
        elif wanted == "done" and seen.has_written != _stores(endpoint):
            faults.append(f"{endpoint}: {'stored' if seen.has_written else 'stored nothing'}")
    assert not faults, "\n".join(faults)


def _stores(endpoint):
    if endpoint.method == "get":
        return endpoint.pattern.endswith("/export/")  # its entry in the audit log
    return not endpoint.only_shows


def either(route, page):
    return lambda endpoint: route if endpoint.is_api else page


def as_role(name):
    def expected(endpoint):
        if name.endswith(" key") and not endpoint.is_api:
            return f"sent to {LOGIN}"
        if name in endpoint.allowed:
            return "done"
        return "403 forbidden" if endpoint.is_api else "403 page"

    return expected


def _url_table(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from _url_table(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback


def test_the_table_has_every_route_and_page():
    """If this fails, give the new one a line in `table.py`."""
    served, inside, outside = dict(_url_table()), set(), set()
    for pattern, callback in served.items():
        if f"{pattern}/" in served:
            assert served[f"{pattern}/"] is callback
        elif pattern.startswith((API, ADMIN)):
            view = unwrap(callback, stop=lambda each: hasattr(each, "view_class")).view_class
            assert issubclass(view, OrganizationView if pattern.startswith(API) else Page), pattern
            assert pattern.startswith(ADMIN) or pattern.removesuffix("/") in served
            inside |= {(method, pattern) for method in _methods_of(view)}
        else:
            outside.add(pattern)
    assert inside == {(each.method, each.pattern) for each in (*ROUTES, *PAGES)}
    assert outside == OWN_PAGES | OUTSIDE.keys()


def _methods_of(view):
    methods = {each for each in ("get", "post", "put", "patch", "delete") if hasattr(view, each)}
    only_posts = getattr(view, "get", None) is Page.get and not hasattr(view, "template")
    return methods - {"get"} if only_posts else methods


@pytest.mark.parametrize("name", EVERYONE)
def test_each_role_does_what_it_may_and_nothing_else(world, name):
    client = callers.owner_past_both_steps() if name == "owner" else callers.insider(name)
    walk(client, world, as_role(name))


def test_a_key_needs_no_last_slash_and_no_second_step(world):
    callers.require_two_steps()
    client = callers.insider("admin key")
    for route in ROUTES:
        seen = visit(client, route, world, route.url(world).removesuffix("/"))
        assert seen.outcome == as_role("admin key")(route), route


def test_an_agent_is_shown_the_way_to_nothing_but_the_inbox(world):
    client = callers.insider("agent")
    assert client.get("/admin/orgs/acme/").url == "/admin/orgs/acme/inbox/"
    for page in ("inbox/", f"inbox/{world['inbox']}/"):
        html = client.get(f"/admin/orgs/acme/{page}").text
        assert set(re.findall(r'href="/admin/orgs/acme/([^"/]*)', html)) <= {"", "inbox"}


@pytest.mark.parametrize(
    "caller",
    [
        callers.signed_out,
        callers.owner_yet_to_give_the_code,
        callers.owner_logged_in_before_the_app,
        callers.revoked_key,
        callers.expired_key,
    ],
)
def test_who_is_not_wholly_signed_in_gets_nothing(world, caller):
    client = caller()
    walk(client, world, either("401 unauthenticated", f"sent to {LOGIN}"))
    own = [Endpoint(method, pattern, set()) for pattern in OWN_PAGES for method in ("get", "post")]
    walk(client, world, lambda page: f"sent to {LOGIN}", own)
    assert ROUTES[0].send(client, world)["WWW-Authenticate"] == "Bearer"


def test_who_must_set_up_two_steps_can_do_only_that(world):
    def expected(endpoint):
        if endpoint.is_api:
            return "403 two_step_required"
        return "403 page" if endpoint.body else "sent to /admin/sign-in/"

    client = callers.owner_yet_to_set_up()
    walk(client, world, expected)
    assert client.get("/admin/sign-in/two-step/on/").status_code == 200


@pytest.mark.parametrize(
    ("caller", "on_pages"),
    [
        (callers.rival_superuser, "404 page"),
        (callers.removed_owner, "404 page"),
        (callers.rival_key, f"sent to {LOGIN}"),
    ],
)
def test_to_a_stranger_the_organization_is_like_one_that_does_not_exist(world, caller, on_pages):
    client = caller()
    walk(client, world, either("404 not_found", on_pages))
    answers = (ROUTES[0].send(client, world | {"orgs": org}).json() for org in ("acme", "nobody"))
    assert next(answers) == next(answers)


def _names_a_row(endpoint):
    return bool(set(endpoint.names) - {"orgs", "specialists"})


def test_a_strangers_own_addresses_reach_no_row_of_another_organization(world):
    client, own = callers.rival_superuser(), world | {"orgs": "rival"}
    endpoints = [*ROUTES, *PAGES]
    walk(client, own, either("404 not_found", "404 page"), filter(_names_a_row, endpoints))
    for endpoint in endpoints:
        if endpoint.method == "get" and not _names_a_row(endpoint):
            seen = visit(client, endpoint, own)
            assert (seen.outcome, seen.has_leaked) == ("done", False), endpoint


def test_a_limited_key_does_all_that_concerns_its_specialist_alone(world):
    client = callers.limited_to("support")

    def expected(route):
        if str(route) in FOR_THE_WHOLE_ORGANIZATION:
            return "403 forbidden"
        if "models" in route.names:
            return "404 not_found"  # the specialist does not use it
        return as_role("admin key")(route)

    walk(client, world, expected, ROUTES)
    for path in ("specialists", "tools", "executions", "turns", "conversations"):
        assert client.get(f"/api/v1/orgs/acme/{path}/").json()["results"], path


def test_a_key_that_is_limited_to_another_specialist_reaches_nothing_of_this_one(world):
    client = callers.limited_to("sales")
    lists = [each for each in ROUTES if each.method == "get" and each.names == ["orgs"]]

    def expected(route):
        if not route.is_api:
            return f"sent to {LOGIN}"
        if str(route) in FOR_THE_WHOLE_ORGANIZATION:
            return "403 forbidden"
        return "done" if route in lists else "404 not_found"

    walk(client, world, expected)
    for route in lists:
        assert [row.get("slug") for row in route.send(client, world).json()["results"]] in (
            [],
            ["sales"],
        ), route
    by_its_own_address = [each for each in ROUTES if S in each.pattern and _names_a_row(each)]
    walk(client, world | {"specialists": "sales"}, expected, by_its_own_address)
    for route in ROUTES:
        if route.body and "source_refs" in route.body:
            seen = visit(client, route, world | {"specialists": "sales"})
            assert seen.outcome != "done", route


def test_no_filter_widens_a_list(world):
    """Each filter may take a query of its own."""
    callers_at = [
        (callers.limited_to("support"), "acme", True),
        (callers.limited_to("sales"), "acme", False),
        (callers.rival_key(), "rival", False),
    ]
    of_history = "specialist=support", "thread=t", "skill=hush-flow"
    for path, queries in {
        "turns": [*of_history, "action=ask", "abstain=false"],
        "executions": [*of_history, "started_after=2020-01-01"],
        "conversations": ["specialist=support", "state=waiting"],
    }.items():
        for (client, org, finds), query in product(callers_at, queries):
            results = client.get(f"/api/v1/orgs/{org}/{path}/?{query}").json()["results"]
            assert bool(results) == finds, (org, path, query)


@pytest.mark.parametrize("role", ["owner", "agent"])
def test_a_login_opens_its_own_pages(world, role):
    client = callers.insider(role)
    for pattern in OWN_PAGES - {"admin/address/confirm/"}:  # which also needs a link
        seen = visit(client, Endpoint("get", pattern, set()), world)
        assert seen.outcome in ("done", "sent to /admin/sign-in/"), pattern


@pytest.mark.parametrize(
    "caller", [callers.signed_out, callers.owner_yet_to_give_the_code, callers.rival_key]
)
def test_what_needs_no_login_shows_nothing_of_an_organization(world, caller):
    client = caller()
    for pattern, statuses in OUTSIDE.items():
        endpoint = Endpoint("get", re.sub(r"^\^(\w+).*", r"\1", pattern), set())
        seen = visit(client, endpoint, world)
        assert seen.response.status_code in statuses, pattern
        assert not seen.has_leaked, pattern


@pytest.mark.parametrize("junk", ["", "\0", "9" * 40, "<b>"])
def test_no_page_breaks_on_junk(world, junk):
    client = callers.insider("owner")
    usual = "name", "slug", "role", "enabled", "revision", "q", "page", "cursor", "skill", "text"
    for page in PAGES:
        fields = dict.fromkeys([*usual, "specialist", *(page.form or ())], junk)
        if page.method == "get":
            sent = replace(page, query=f"?{urlencode(fields)}")
        else:
            sent = replace(page, body=None, form=fields)
        assert visit(client, sent, world).response.status_code < 500, page

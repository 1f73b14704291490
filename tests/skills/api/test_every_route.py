"""How every route meets bad input. `tests/access` has the table, and checks who may call them."""

import json
import re

import pytest

from skills.services import limits
from tests.access.callers import with_key
from tests.access.table import ROUTES
from tests.access.world import make_world
from tests.skills.api.samples import everything_stored, invalid_paths, refusal

every_route = pytest.mark.parametrize("route", ROUTES, ids=str)
every_body = pytest.mark.parametrize(
    "route", [route for route in ROUTES if route.body is not None], ids=str
)


@pytest.fixture
def world(db):
    return make_world()


@pytest.fixture
def admin(world, route):
    """A key that may call the route."""
    return with_key("admin", made_by="" if "admin key" in route.allowed else "admin")


@every_route
def test_an_unknown_query_parameter_is_refused(route, world, admin):
    response = admin.generic(route.method.upper(), route.url(world) + "?colour=red")
    assert invalid_paths(response) == ["colour"]


@every_route
def test_nul_in_the_url_is_not_found(route, world, admin):
    for name in route.names:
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
        (json.dumps({**route.body, "colour": "red"}), "colour: Unknown key"),
    ]:
        assert cause in refusal(route.send(admin, world, text=body), 400, "invalid")["detail"]
    oversized = json.dumps({"a": "x" * limits.REQUEST_BYTES})
    assert "2 MB" in refusal(route.send(admin, world, text=oversized), 413, "too_large")["detail"]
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
        for body in _with_each_value_replaced(route.body, value):
            response = route.send(admin, world, text=json.dumps(body))
            names_nothing = re.search("no live skill|offers the tool", response.text)
            assert names_nothing or response.status_code in (200, 201, 204, 400, 409), body
            assert b"\\u0000" not in response.content

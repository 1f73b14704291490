import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills.actions.invitations import invite
from skills.models import Tool
from tests.admin_client import ACME, logged_in
from tests.definitions import call, flow
from tests.factories import MembershipFactory
from tests.skills.admin.pages import form_in

FORM = {"name": "orders", "target": "url", "method": "POST", "timeout_seconds": "5"}
PAGE = f"{ACME}tools/orders/"
RICH = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "size": {"type": "string", "enum": ["S", "M"], "description": "Two\nlines"},
        "when": {"type": ["string", "null"]},
        "any": True,
    },
    "required": ["size"],
}


@pytest.fixture
def save(operator, mock):
    return lambda page=PAGE, **fields: operator.post(page, FORM | {"url": mock.url} | fields)


def rows(field, listed):
    return {f"{field}-{column}": [row[column] for row in listed] for column in listed[0]}


def stored():
    return Tool.across_organizations.get()


def test_a_new_tool_is_bound_and_its_secret_shown_once(operator, api, save):
    number = {"name": "number", "type": "integer", "description": "Which", "required": "yes"}
    save(f"{ACME}new-tool/", specialists=["support"], **rows("parameters", [number]))
    assert stored().parameters == {
        "type": "object",
        "properties": {"number": {"type": "integer", "description": "Which"}},
        "required": ["number"],
    }
    assert api.ok("get", "")["tools"] == ["orders"]
    assert stored().signing_secret in operator.get(PAGE).text
    assert stored().signing_secret not in operator.get(PAGE).text


def test_a_new_signing_secret_is_shown_once(operator, save):
    save(f"{ACME}new-tool/")
    old = stored().signing_secret
    operator.post(f"{PAGE}rotate-secret/")
    assert stored().signing_secret != old
    assert stored().signing_secret in operator.get(PAGE).text
    assert stored().signing_secret not in operator.get(PAGE).text


def test_headers_are_never_shown_and_stay_unless_replaced(operator, api, mock, save):
    api.add_tool("orders", url=mock.url, headers={"A": "first-secret", "B": "b", "C": "c"})
    assert "first-secret" not in operator.get(PAGE).text
    save(**rows("headers", [{"name": "A", "value": ""}, {"name": "B", "value": "new"}]))
    assert stored().headers == {"A": "first-secret", "B": "new"}
    assert "“D” needs a value" in save(**rows("headers", [{"name": "D", "value": ""}])).text


@pytest.mark.parametrize(
    "moved", ["https://other.example/a", "https://shop.example:8443/a", "https://a.shop.example/a"]
)
def test_a_stored_header_is_typed_again_for_another_site(api, save, moved):
    headers = {"Authorization": "old", "Accept": "text/plain"}
    api.add_tool("orders", url="https://shop.example/a", headers=headers)
    blank = [{"name": "authorization", "value": ""}, {"name": "Accept", "value": ""}]
    assert (
        "Type the value of “authorization” again" in save(url=moved, **rows("headers", blank)).text
    )
    assert list(save(url="https://[", **rows("headers", blank)).context["form"].errors) == ["url"]
    save(url="https://SHOP.example:443/b", **rows("headers", blank))
    assert stored().headers["authorization"] == "old"
    blank[0]["value"] = "new"
    save(url=moved, **rows("headers", blank))
    assert (stored().url, stored().headers) == (
        moved,
        {"authorization": "new", "Accept": "text/plain"},
    )


def test_a_secret_header_is_refused_for_a_plain_http_address(save):
    header = rows("headers", [{"name": "Authorization", "value": "secret"}])
    response = save(f"{ACME}new-tool/", url="http://shop.example/", **header)
    assert "Use https://" in response.context["form"].errors["headers"][0]


def test_a_tool_is_safe_to_repeat_by_its_method_unless_told(operator, save):
    def after(**changes):
        operator.post(PAGE, form_in(operator.get(PAGE).text, "opened") | changes)
        return stored().read_only, stored().idempotent

    save(f"{ACME}new-tool/", method="GET")
    assert after() == (True, False)
    assert after(method="POST") == (False, False)
    assert after(read_only="true", idempotent="on") == after() == (True, True)
    assert after(method="GET", read_only="false", idempotent=[]) == after() == (False, False)


def test_a_rich_schema_survives_edits(operator, api, mock, save):
    api.add_tool("orders", url=mock.url, parameters=RICH)
    shown = operator.get(PAGE).context["form"]["parameters"].value()
    save(description="Changed", **rows("parameters", shown))
    assert (stored().description, stored().parameters) == ("Changed", RICH)
    shown[0]["description"] = "One line"
    save(**rows("parameters", shown))
    size = {"type": "string", "enum": ["S", "M"], "description": "One line"}
    assert stored().parameters == RICH | {"properties": RICH["properties"] | {"size": size}}


def test_a_tool_that_a_live_flow_calls_stays_whole(operator, api, mock, save):
    api.add_tool("orders", url=mock.url)
    api.publish("track", flow("track", call("look", "orders")))
    assert "calls the tool" in save(description="Changed", specialists=[]).text
    assert operator.post(f"{PAGE}delete/").status_code == 409
    assert stored().description == ""
    api.ok("post", "skills/track/unpublish/")
    operator.post(f"{PAGE}delete/")
    assert not Tool.across_organizations.exists()


@pytest.mark.parametrize(
    "fields",
    [
        {"url": ""},
        {"url": "no address"},
        {"name": "two words"},
        {"timeout_seconds": "nan"},
        {"target": "function"},
        {"specialists": ["nobody"]},
        rows("headers", [{"name": "Host", "value": "x"}]),
        rows("headers", [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]),
        rows("parameters", [{"name": "a", "type": "odd", "description": "", "required": ""}]),
    ],
)
def test_bad_input_is_marked_and_kept(save, fields):
    response = save(f"{ACME}new-tool/", description="Typed with care", **fields)
    assert 'class="error"' in response.text and "Typed with care" in response.text
    assert not Tool.across_organizations.exists()


def test_a_tool_sealed_under_a_lost_key_says_so(owner, api, mock, settings):
    api.add_tool("orders", url=mock.url)
    settings.SECRET_KEY = "another key"
    operator = logged_in(owner)
    assert "another secret key" in operator.get(PAGE).text
    assert "cannot be changed" in operator.post(PAGE, FORM | {"url": mock.url}).text


def test_a_test_call_sends_typed_arguments_and_shows_the_answer(operator, teammate, api, mock):
    api.add_tool("orders", url=mock.url)
    mock.answer({"items": [{"sku": "<b>A1"}]}, status=404)
    typed = [
        {"name": "order.id", "value": "007", "type": "string"},
        {"name": "count", "value": "٣", "type": "number"},
        {"name": "open", "value": "Yes", "type": "boolean"},
    ]
    text = operator.post(f"{PAGE}test/", rows("arguments", typed)).text
    assert re.search(r"Status 404 · \d+ ms", text)
    assert "items.0.sku" in text and "&lt;b&gt;A1" in text
    typed[1]["value"] = "many"
    assert "must be a number" in operator.post(f"{PAGE}test/", rows("arguments", typed)).text
    assert logged_in(teammate).post(f"{PAGE}test/").status_code == 403
    assert "Call the tool" not in logged_in(teammate).get(PAGE).text
    assert [each.json for each in mock.requests] == [
        {"order": {"id": "007"}, "count": 3, "open": True}
    ]


@pytest.mark.parametrize("page", ["tools/", "members/", "keys/", "audit/"])
def test_queries_do_not_grow_with_rows(operator, owner, organization, api, mock, page):
    def queries_after_adding(*names):
        for name in names:
            api.add_tool(name, url=mock.url)
            api.publish(name, flow(name, call("look", name)))
            operator.post(f"{ACME}keys/", {"name": name, "role": "member"}, follow=True)
            MembershipFactory(organization=organization, user__username=name)
            invite(owner.actor, f"{name}@example.com", "member")
        with CaptureQueriesContext(connection) as queries:
            assert names[-1] in operator.get(ACME + page).text
        return len(queries)

    assert queries_after_adding("first") == queries_after_adding("second", "third")

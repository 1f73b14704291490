from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.errors import Invalid
from skills.services.flow.tool_calls import ToolCall
from skills.services.validation.parsing import parse
from skills.tools import ToolSpec
from skills.tools.errors import CallFailed
from skills.tools.request import build_request
from tests.skills.tools.calls import make_tool

TOOL = {"name": "order_lookup", "url": "https://shop.example/orders/{id}"}


@pytest.fixture(autouse=True)
def registered(settings):
    settings.SKILLENGINE_PYTHON_TOOLS = {"orders": "shop.tools.orders"}


def test_defaults():
    assert parse(ToolSpec, TOOL).model_dump() == TOOL | {
        "description": "",
        "parameters": None,
        "function": "",
        "method": "POST",
        "headers": {},
        "timeout_seconds": 10,
        "read_only": False,
        "idempotent": False,
    }


@pytest.mark.parametrize(
    ("fields", "read_only"),
    [
        ({"method": "GET"}, True),
        ({"method": "GET", "read_only": False}, False),
        ({"method": "DELETE"}, False),
        ({"method": "GET", "url": "", "function": "orders"}, False),
    ],
)
def test_only_a_get_is_read_only_by_default(fields, read_only):
    assert parse(ToolSpec, TOOL | fields).read_only is read_only


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "", "function": "orders"},
        {"url": "http://127.0.0.1:9000/{order.items.0.sku}.json?v=2"},
        {"url": "http://[::1]:9000"},
        {"url": "http://order_service/طلب"},
        {"url": "https://bücher.example/"},
        {"headers": {"Authorization": "Bearer a b", "Accept": "text/csv"}},
        {"parameters": {"type": "object", "properties": {"id": {"pattern": r"^\p{L}+$"}}}},
        {"parameters": {"$schema": "http://json-schema.org/draft-07/schema#", "items": [{}]}},
        {"timeout_seconds": 30},
        {"url": "http://shop.example/", "headers": {"Accept": "text/csv"}},
        {"url": "http://10.0.0.7/", "headers": {"Key": "a"}},
    ],
)
def test_accepted(fields):
    assert parse(ToolSpec, TOOL | fields).model_dump(include=set(fields)) == fields


@pytest.mark.parametrize(
    ("fields", "path", "words"),
    [
        ({"name": "a b"}, "name", "letters"),
        ({"function": "orders"}, "url", "cannot have both"),
        ({"url": "", "function": "os.system"}, "function", "registered"),
        ({"url": "ftp://shop.example/"}, "url", "http://"),
        ({"url": "shop.example/orders"}, "url", "http://"),
        ({"url": "https:///orders"}, "url", "host"),
        ({"url": "https://shop..example/"}, "url", "host"),
        ({"url": "https://shop.example:99999/"}, "url", "port"),
        ({"url": "https://shop.example:0/"}, "url", "port"),
        ({"url": "https://[oops/"}, "url", "host"),
        ({"url": "https://xn--a.example/"}, "url", "host"),
        ({"url": "https://me:pw@shop.example/"}, "url", "credentials"),
        ({"url": "https://shop.example/a\nb"}, "url", "control"),
        ({"url": "https://shop.example/#a"}, "url", "never sent"),
        ({"url": "https://{shop}.example/"}, "url", "only in the URL's path"),
        ({"url": "https://shop.example/?id={id}"}, "url", "only in the URL's path"),
        ({"url": "https://shop.example/{{id}}"}, "url", "Braces"),
        ({"url": "https://shop.example/{}"}, "url", "Braces"),
        ({"method": "TRACE"}, "method", "one of"),
        ({"headers": {"A B": "x"}}, "headers.A B", "header name"),
        ({"headers": {"HOST": "x"}}, "headers.HOST", "engine"),
        ({"headers": {"Webhook-Id": "x"}}, "headers.Webhook-Id", "engine"),
        ({"headers": {"Key": "a\r\nb"}}, "headers.Key", "one line"),
        ({"headers": {"Key": "a "}}, "headers.Key", "either end"),
        ({"headers": {"Key": 1}}, "headers.Key", "string"),
        ({"headers": {"Key": "a", "key": "b"}}, "headers", "case"),
        ({"url": "", "function": "orders", "headers": {"Key": "a"}}, "headers", "with a url"),
        ({"url": "http://shop.example/", "headers": {"Key": "a"}}, "headers", "https://"),
        ({"parameters": {"$ref": "https://schemas.invalid/a"}}, "parameters", "cannot fetch"),
        ({"parameters": []}, "parameters", "object"),
        ({"parameters": {"properties": {"id": {"type": "text"}}}}, "parameters", "properties.id"),
        ({"parameters": {"$schema": []}}, "parameters", "$schema"),
        ({"parameters": {"title": "x" * 40_000}}, "parameters", "32 KB"),
        ({"timeout_seconds": 0}, "timeout_seconds", "more than 0"),
        ({"timeout_seconds": 30.5}, "timeout_seconds", "at most 30"),
        ({"timeout_seconds": True}, "timeout_seconds", "number"),
        ({"timeout": 5}, "timeout", "timeout_seconds"),
    ],
)
def test_refused(fields, path, words):
    with pytest.raises(Invalid) as refusal:
        parse(ToolSpec, TOOL | fields)
    [problem] = refusal.value.problems
    assert problem.path == path
    assert words in problem.message


def test_a_tool_needs_a_url_or_a_function():
    with pytest.raises(Invalid, match="url: A tool needs either"):
        parse(ToolSpec, {"name": "order_lookup"})


@given(st.lists(st.sampled_from([*"ab1.:/?@[]%\\-_é{}", "{a}", "xn--"])).map("".join))
def test_an_accepted_url_makes_a_request(rest):
    with suppress(Invalid, CallFailed):
        url = parse(ToolSpec, TOOL | {"url": f"http://{rest}"}).url
        assert build_request(make_tool(url), ToolCall("1", "lookup", {"a": "x"})).url.host

import logging
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standardwebhooks import Webhook, WebhookVerificationError

from skills.services.flow.tool_calls import ToolCall
from skills.tools import call_tool, new_signing_secret
from skills.tools.errors import CallFailed
from skills.tools.request import build_request
from tests.skills.tools.calls import SECRET, call, make_tool


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH"])
def test_all_arguments_are_the_body_exactly_as_typed(mock, method):
    arguments = {"id": 7, "note": '{{context.plan}} "a\\b" مرحبا', "none": None}
    assert call(mock.url + "/orders/{id}?v=2", arguments, method=method).ok
    [request] = mock.requests
    assert (request.method, request.path, request.json) == (method, "/orders/7?v=2", arguments)
    assert request.headers["Content-Type"] == "application/json"


@pytest.mark.parametrize("method", ["POST", "GET"])
def test_the_reference_library_verifies_the_signature(mock, method):
    call(mock.url, {"name": "ليلى"}, method=method)
    [request] = mock.requests
    headers = dict(request.headers)
    Webhook(SECRET).verify(request.body, headers, json_parse=False)
    assert request.headers["webhook-id"] == request.headers["Idempotency-Key"] == "call-1"
    with pytest.raises(WebhookVerificationError):
        Webhook(new_signing_secret()).verify(request.body, headers, json_parse=False)


def test_a_webhook_id_has_no_dot_and_stays_distinct(mock):
    for call_id in ("a.1", "a%2E1"):
        call(mock.url, call_id=call_id)
        request = mock.requests[-1]
        Webhook(SECRET).verify(request.body, dict(request.headers), json_parse=False)
        assert request.headers["Idempotency-Key"] == call_id
    assert [request.headers["webhook-id"] for request in mock.requests] == ["a%2E1", "a%252E1"]


@pytest.mark.parametrize("method", ["GET", "DELETE"])
@pytest.mark.parametrize(
    ("path", "arguments", "sent"),
    [
        ("/o", {}, "/o"),
        ("/o/{id}", {"id": "a/b?c#d %"}, "/o/a%2Fb%3Fc%23d%20%25"),
        ("/o/{id}", {"id": "{other}", "other": "x"}, "/o/%7Bother%7D?other=x"),
        ("/o/{id}/{n}", {"id": 42.0, "n": 0}, "/o/42/0"),
        ("/o/{order.id}", {"order": {"id": 7, "kind": "gift"}}, "/o/7?order.kind=gift"),
        ("/o/{items.0.sku}", {"items": [{"sku": "A"}, {"sku": "B"}]}, "/o/A?items.1.sku=B"),
        ("/o", {"a": True, "b": False, "c": None, "d": "", "e": 1.5}, "/o?a=true&b=false&d=&e=1.5"),
        ("/o", {"tag": ["a", None, "b&c"]}, "/o?tag=a&tag=b%26c"),
        ("/o?v=a%20b&flag", {"q": "x"}, "/o?v=a%20b&flag&q=x"),
        ("/o?account=7", {"account": 8}, "/o?account=7"),
    ],
)
def test_path_and_query(mock, method, path, arguments, sent):
    assert call(mock.url + path, arguments, method=method).ok
    assert [(request.path, request.body) for request in mock.requests] == [(sent, b"")]


@given(st.text(min_size=1).filter(lambda text: text not in (".", "..")))
def test_any_text_stays_one_segment_and_one_query_value(text):
    tool = make_tool("https://shop.example/o/{id}/lines", method="GET")
    url = urlsplit(str(build_request(tool, ToolCall("1", "lookup", {"id": text, "q": text})).url))
    assert [unquote(part) for part in url.path.split("/")] == ["", "o", text, "lines"]
    assert (url.netloc, parse_qs(url.query)) == ("shop.example", {"q": [text]})


@pytest.mark.parametrize("arguments", [{}, *({"id": v} for v in (None, "", ".", "..", [1], {}))])
def test_an_unusable_path_argument_fails_without_a_call(mock, arguments):
    result = call(mock.url + "/o/{id}", arguments)
    assert "argument in the tool's path" in result.error
    assert (result.status, mock.requests) == (None, [])


def test_an_overlong_url_fails_without_a_call(mock):
    assert "8,192 characters" in call(mock.url, {"q": "x" * 9000}, method="GET").error
    assert mock.requests == []


@pytest.mark.parametrize("call_id", ["", "a\r\nX-Other: 1", "طلب"])
def test_a_call_id_that_cannot_be_a_header_fails_without_a_call(mock, call_id):
    assert "call id" in call(mock.url, call_id=call_id).error
    assert mock.requests == []


def test_the_authors_headers_are_sent_and_replace_defaults(mock):
    call(mock.url, headers={"Authorization": "Bearer abc", "accept": "text/csv"})
    assert mock.requests[0].headers["Authorization"] == "Bearer abc"
    assert mock.requests[0].headers.get_all("Accept") == ["text/csv"]


def test_no_cookie_is_carried_to_the_next_call(mock):
    mock.answer({}, headers={"Set-Cookie": "session=1"})
    call(mock.url)
    call(mock.url)
    assert [request.headers["Cookie"] for request in mock.requests] == [None, None]


def test_secrets_under_another_key_fail_without_a_call(mock, settings):
    tool = make_tool(mock.url)
    settings.SECRET_KEY = "another key"
    assert "another secret key" in call_tool(tool, ToolCall("1", "lookup", {})).error
    assert mock.requests == []


def test_errors_and_logs_hold_no_argument_secret_or_address(mock, unlisted, caplog):
    caplog.set_level(logging.INFO)
    mock.answer({"private": float("inf")})
    errors = [
        call(url + "/{id}", {"id": "private", "q": "private"}, headers={"Key": "private"}).error
        for url in (mock.url, unlisted.url)
    ]
    assert "lookup" in caplog.text
    for text in [*errors, caplog.text]:
        assert not any(word in text for word in ("private", "127.0.0.1", SECRET))


def test_the_second_signature_fits_only_its_own_method_and_url(mock):
    call(mock.url + "/orders/{id}", {"id": 7, "why": "طلب"}, method="DELETE")
    [request] = mock.requests
    signature = {"webhook-signature": request.headers["webhook-url-signature"]}
    headers, url = dict(request.headers) | signature, mock.url + request.path
    Webhook(SECRET).verify(f"DELETE {url}", headers, json_parse=False)
    for other in (f"GET {url}", f"DELETE {url.replace('/7', '/8')}", f"DELETE {url}&all=1"):
        with pytest.raises(WebhookVerificationError):
            Webhook(SECRET).verify(other, headers, json_parse=False)


def test_a_stored_secret_header_is_not_sent_in_the_clear():
    tool = make_tool("http://shop.example/", {"Authorization": "Bearer abc"})
    with pytest.raises(CallFailed, match="https://"):
        build_request(tool, ToolCall("1", "lookup", {}))


PAYMENT = {
    "type": "object",
    "properties": {"amount": {"type": "number", "maximum": 100}, "to": {"pattern": r"^\p{L}+$"}},
    "required": ["amount"],
    "additionalProperties": False,
}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"amount": 99999}, 'at "amount", the value is greater than the maximum of 100'),
        ({"amount": "99999"}, 'at "amount", the value is not of type "number"'),
        ({"amount": 1, "admin": True}, "'admin' was unexpected"),
        ({"amount": 1, "to": "99999"}, 'at "to", the value does not match'),
        ({}, '"amount" is a required property'),
    ],
)
def test_arguments_that_do_not_fit_the_parameters_are_not_sent(mock, arguments, words):
    error = call(mock.url, arguments, parameters=PAYMENT).error
    assert words in error and "99999" not in error
    assert mock.requests == []
    assert call(mock.url, {"amount": 100, "to": "ليلى"}, parameters=PAYMENT).ok


def test_a_schema_never_makes_the_engine_fetch_an_address(mock):
    assert "not a usable" in call(mock.url, parameters={"$ref": f"{mock.url}/schema"}).error
    assert mock.requests == []

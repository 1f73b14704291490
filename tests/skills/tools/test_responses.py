import gzip
import tracemalloc
import zlib

import pytest

from tests.mock_tool import RawAnswer
from tests.skills.tools.calls import LIMIT, TOO_LARGE, call


@pytest.mark.parametrize(
    ("content", "headers", "body"),
    [
        (b'{"status": "shipped"}', {}, {"status": "shipped"}),
        (b'\xef\xbb\xbf["a\\u0000b\\ud800"]', {}, ["ab"]),
        (b"on its\x00 way", {}, "on its way"),
        (b'{"broken": ', {}, '{"broken": '),
        (b"", {}, ""),
        (b"", {"Content-Type": "application/json"}, ""),
        (b"OK", {"Content-Type": "text/html"}, "OK"),
        (b'{"a": "<b>"}', {"Content-Type": "text/html"}, {"a": "<b>"}),
        (b"<order>1</order>", {"Content-Type": "application/xml"}, "<order>1</order>"),
        (b"a\xff", {}, "a\ufffd"),
        ("تم".encode("cp1256"), {"Content-Type": "text/plain; charset=windows-1256"}, "تم"),
        *(
            (content, {"Content-Type": f"application/json; charset={charset}"}, ["é"])
            for content, charset in [
                ('["é"]'.encode(), "ISO-8859-1"),
                ('["é"]'.encode("latin-1"), "ISO-8859-1"),
                ('["é"]'.encode("utf-16"), "utf-16"),
            ]
        ),
        *(
            (b"abc", {"Content-Type": f"text/plain; charset={name}"}, "abc")
            for name in ("unheard-of", "zlib", "idna", "punycode")
        ),
        (gzip.compress(b"[1]", mtime=0), {"Content-Encoding": "gzip"}, [1]),
        (zlib.compress(b"[1]"), {"Content-Encoding": "deflate"}, [1]),
    ],
)
def test_a_2xx_answer_is_json_or_else_text(mock, content, headers, body):
    mock.answer(content, status=201, headers=headers)
    result = call(mock.url)
    assert (result.error, result.status, result.body) == (None, 201, body)


def test_an_integer_beyond_64_bits_is_kept_as_a_string(mock):
    fitting, beyond = [2**64 - 1, -(2**63)], [str(2**64), str(-(2**63) - 1), "9" * 5000]
    mock.answer(f'{{"ids": [{", ".join(map(str, fitting + beyond))}]}}'.encode())
    result = call(mock.url)
    assert (result.error, result.body) == (None, {"ids": fitting + beyond})


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"[1e999]", "64 bits"), (b"[" * 5000 + b"]" * 5000, "nested")],
    ids=["infinite", "deep"],
)
def test_json_past_the_limits_is_a_failure(mock, content, reason):
    mock.answer(content)
    result = call(mock.url)
    assert reason in result.error
    assert (result.status, result.body) == (200, None)


@pytest.mark.parametrize(("status", "sent", "kept"), [(404, {"a": 1}, {"a": 1}), (500, b"x", "x")])
def test_another_status_is_a_failure_that_keeps_the_body(mock, status, sent, kept):
    mock.answer(sent, status=status)
    error = f"The tool answered with status {status}."
    assert call(mock.url).value == {"error": error, "status": status, "body": kept}


def test_an_oversized_error_page_keeps_its_status(mock):
    mock.answer(b"x" * (LIMIT + 1), status=502)
    error = "The tool answered with status 502."
    assert call(mock.url).value == {"error": error, "status": 502, "body": None}


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(mock, status):
    mock.redirect(mock.url + "/elsewhere", status)
    result = call(mock.url)
    assert (result.ok, result.status, len(mock.requests)) == (False, status, 1)


@pytest.mark.parametrize(("pack", "encoding"), [(bytes, "identity"), (gzip.compress, "gzip")])
@pytest.mark.parametrize(("size", "error"), [(LIMIT, None), (LIMIT + 1, TOO_LARGE)])
def test_the_size_limit(mock, pack, encoding, size, error):
    mock.answer(pack(b"x" * size), headers={"Content-Encoding": encoding})
    assert call(mock.url).error == error


@pytest.mark.parametrize(("pack", "encoding"), [(bytes, "identity"), (gzip.compress, "gzip")])
def test_a_huge_answer_is_never_held_in_memory(mock, pack, encoding):
    call(mock.url)  # imports and the SSL context are not what is measured
    mock.answer(pack(b"x" * 100 * LIMIT), headers={"Content-Encoding": encoding})
    tracemalloc.start()
    try:
        assert call(mock.url).error == TOO_LARGE
        assert tracemalloc.get_traced_memory()[1] < 10 * LIMIT
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("content", [b"not packed", gzip.compress(b"cut short", mtime=0)[:-9]])
def test_unreadable_compression_is_a_failure(mock, content):
    mock.answer(content, headers={"Content-Encoding": "gzip"})
    assert "compressed" in call(mock.url).error


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"", None),
        (b"hello\r\n\r\n", None),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n1", 200),
    ],
)
def test_a_broken_answer_is_a_failure(mock, sent, status):
    mock.respond = lambda request: RawAnswer(lambda connection: connection.sendall(sent))
    error = "The tool's answer broke off or was not valid HTTP."
    assert call(mock.url).value == {"error": error, "status": status, "body": None}


@pytest.mark.parametrize(
    ("content", "media_type", "reason"),
    [
        (b'{"total": ', "application/json; charset=utf-8", "calls itself JSON"),
        (b"", "application/json", "calls itself JSON"),
        (b"OK", "application/vnd.api+json", "calls itself JSON"),
        (b"<?xml version='1.0'?><!-- x --><html>", "text/plain", "HTML page"),
        (b"<h1>Sign in</h1>", "text/html", "HTML page"),
        (b'<br><b>Warning</b> {"total": 1}', "Text/HTML", "HTML page"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "text/plain", "HTML page"),
    ],
)
def test_an_answer_that_cannot_be_read_is_a_failure(mock, content, media_type, reason):
    mock.answer(content, headers={"Content-Type": media_type})
    result = call(mock.url)
    assert reason in result.error
    assert (result.status, result.body, result.outcome_unknown) == (200, None, True)


@pytest.mark.parametrize(
    ("status", "is_unknown"),
    [(200, False), (400, False), (500, False), (303, True), (504, True), (524, True)],
)
def test_a_gateways_failure_leaves_the_outcome_unknown(mock, status, is_unknown):
    mock.answer({}, status=status)
    assert call(mock.url).outcome_unknown is is_unknown


def test_only_a_call_that_was_sent_has_an_unknown_outcome(mock, unlisted):
    mock.hold()
    assert call(mock.url, seconds=0.5).outcome_unknown
    assert not call(unlisted.url).outcome_unknown


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    ("headers", "quoted"),
    [
        ({"Authorization": "Bearer sk-live/1"}, "Bearer sk-live/1"),
        ({"Authorization": "Bearer sk-live/1"}, "sk-live%2F1"),
        ({"Authorization": "Basic c2hvcDpodW50ZXIy"}, "hunter2"),
        ({"Cookie": "lang=en; session=abcdef12"}, "abcdef12"),
        ({"Authorization": "Zoho-oauthtoken 1000.abc123"}, "1000.abc123"),
        ({"Authorization": "token keyid1234:secret98765"}, "secret98765"),
        ({"Authorization": "Basic azlacTgxbW06WA=="}, "k9Zq81mm"),
        ({"X-Hub": "shpat.abc/123"}, "shpat.abc\\/123"),
        ({"X-Shop": "f3a9c1d07b2e44"}, "f3a9c1d07b2e44"),
    ],
)
def test_a_secret_header_that_is_quoted_back_is_masked(mock, headers, quoted, status):
    mock.answer({"detail": f"Invalid token: {quoted}"}, status=status)
    assert call(mock.url, headers=headers).body == {"detail": "Invalid token: ••••"}


@pytest.mark.parametrize("status", [200, 404])
def test_a_header_that_is_no_secret_spoils_no_answer(mock, status):
    body = {"link": "https://acme-24.example/7", "on": "2024-01-01", "X": "2 X order_not_found"}
    headers = {
        "X-Shop-Domain": "acme-24",
        "X-Channel": "order",
        "Api-Version": "2024-01-01",
        "Authorization": "Basic azlacTgxbW06WA==",  # its password is "X"
    }
    mock.answer(body, status=status)
    assert call(mock.url, headers=headers).body == body

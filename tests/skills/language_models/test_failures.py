"""Whatever a provider does, the caller gets a plain sentence, and the fallback gets its turn."""

import gzip
import socket
import threading

import pytest

from skills.language_models import errors, providers
from skills.models import ModelConnection
from skills.services import limits
from skills.tools import guard
from tests.mock_model import MockModel, Says, calls, chat_body, messages_body, responses_body
from tests.mock_tool import Answer, RawAnswer
from tests.skills.language_models.conftest import KEY

PRIVATE = "my name is Marguerite"
PAGE = "<!DOCTYPE html><html><body>Sign in</body></html>"


def error(status, **fields):
    """As real ones do, it quotes the key and the customer."""
    return Answer({"error": {"message": f"Bad: {KEY} {PRIVATE}", **fields}}, status)


def raw(content):
    return RawAnswer(lambda connection: connection.sendall(content))


def change(connection_name="main", **fields):
    ModelConnection.across_organizations.filter(name=connection_name).update(**fields)


FAILURES = {
    "401": (error(401), "did not accept the API key"),
    "402": (error(402), errors.OVER_QUOTA),
    "403": (error(403), "does not let this API key"),
    "404": (error(404), "no such model"),
    "422": (Answer({"detail": [{"input": PRIVATE}]}, 422), "status 422"),
    "429": (Answer(b"", 429, {"Retry-After": "1", "x-should-retry": "true"}), "rate limit"),
    "quota": (error(429, code="insufficient_quota"), errors.OVER_QUOTA),
    "credit": (error(400, message="Your credit balance is too low."), errors.OVER_QUOTA),
    "filtered prompt": (error(400, code="content_filter"), errors.FILTERED),
    "long prompt": (error(400, code=400, type="exceed_context_size_error"), "too long"),
    "500": (error(500), "status 500"),
    "529": (error(529, type="overloaded_error"), "status 529"),
    "502 page": (Answer(PAGE.encode(), 502), "status 502"),
    "error in a list": (Answer([error(429).body]), "an error in place of an answer"),
    "error in a 200": (error(200, code=402), errors.OVER_QUOTA),
    "error in a choice": (Answer({"choices": [error(200, code=502).body]}), "status 502"),
    "no body": (Answer(b""), errors.EMPTY),
    "no words": (" \n", errors.EMPTY),
    "only invisible marks": ("\u200b\ufeff", errors.EMPTY),
    "only reasoning": ("<think>Hm.</think>", errors.EMPTY),
    "page": (Answer(PAGE.encode(), headers={"Content-Type": "text/html"}), errors.WEB_PAGE),
    "page as the reply": (PAGE, errors.WEB_PAGE),
    "half of JSON": (Answer(b'{"choices": [{"mess'), errors.UNREADABLE),
    "other JSON": ({"status": "ok"}, errors.UNREADABLE),
    "wrong types": (dict.fromkeys(["choices", "output", "content"], "text"), errors.UNREADABLE),
    "hangs up": (raw(b""), errors.BROKE_OFF),
    "breaks off": (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"), errors.BROKE_OFF),
    "huge": (Answer(b" " * (limits.MODEL_ANSWER_BYTES + 1)), errors.TOO_LARGE),
    "bomb": (
        Answer(gzip.compress(b" " * 3_000_000), headers={"Content-Encoding": "gzip"}),
        errors.TOO_LARGE,
    ),
    "endless reply": ("a" * (limits.MESSAGE_CHARS + 1), errors.TOO_LONG),
    "tool without a name": (calls(None), errors.BROKEN_TOOL_CALL),
    "tool call as text": ('<tool_call>{"name": "look', errors.BROKEN_TOOL_CALL),
}


def test_each_failure_is_named_and_asked_once_and_leaks_nothing(provider, server, ask, caplog):
    for name, (answer, cause) in FAILURES.items():
        server.requests.clear()
        server.script(answer)
        result = ask(PRIVATE)
        assert result.answer is None, name
        assert cause in result.error, name
        assert [each.error for each in result.attempts] == [result.error], name
        assert len(server.requests) == 1, name
        assert result.error in caplog.text
        assert KEY not in repr(result) + caplog.text, name
        assert "Marguerite" not in repr(result) + caplog.text, name


def test_after_each_failure_the_fallback_answers(server, specialist, ask):
    server.connect(specialist)
    server.connect(specialist, "spare", setting="fallback_model", provider="anthropic")
    for name, (answer, _) in FAILURES.items():
        server.script(answer, "From the fallback.")
        result = ask()
        assert (result.answer.text, result.error) == ("From the fallback.", None), name


def stopped(provider, reason):
    says = Says("The refund is")
    if provider == "openai":
        details = {"status": "incomplete", "incomplete_details": {"reason": reason}}
        return responses_body(says) | details
    if provider == "anthropic":
        return messages_body(says) | {"stop_reason": reason}
    body = chat_body(says)
    body["choices"][0]["finish_reason"] = reason
    return body


@pytest.mark.parametrize(
    ("name", "reason", "cause"),
    [
        ("openai", "max_output_tokens", errors.CUT_OFF),
        ("openai", "content_filter", errors.FILTERED),
        ("anthropic", "max_tokens", errors.CUT_OFF),
        ("anthropic", "refusal", errors.FILTERED),
        ("openai_compatible", "length", errors.CUT_OFF),
        ("openai_compatible", "content_filter", errors.FILTERED),
    ],
)
def test_an_unfinished_answer_fails_and_its_tokens_count(
    server, specialist, ask, name, reason, cause
):
    server.connect(specialist, provider=name)
    server.script(stopped(name, reason))
    result = ask()
    assert (result.answer, result.error, result.attempts[0].output_tokens) == (None, cause, 7)


def test_a_server_that_is_silent(provider, server, ask):
    change(timeout_seconds=0.1)
    server.hold()
    assert ask().error == errors.TIMED_OUT


def test_a_dripping_answer_is_stopped_and_hung_up_on(provider, server, ask):
    hung_up = threading.Event()

    def drip(connection):
        try:
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            while not hung_up.wait(0.02):
                connection.sendall(b" ")
        finally:
            hung_up.set()

    change(timeout_seconds=0.5)
    server.script(RawAnswer(drip))
    assert ask().error == errors.TIMED_OUT
    assert hung_up.wait(10)


def test_a_server_that_is_down(provider, ask, settings):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.SKILLENGINE_TOOL_ALLOW = [address := f"127.0.0.1:{not_listening.getsockname()[1]}"]
        change(base_url=f"http://{address}/v1")
        assert ask().error == errors.UNREACHABLE


def test_a_private_address_must_be_listed(provider, server, ask, settings):
    settings.SKILLENGINE_TOOL_ALLOW = []
    assert "SKILLENGINE_TOOL_ALLOW" in ask().error
    assert server.requests == []


def test_a_redirect_is_not_followed(provider, server, ask, settings):
    with MockModel() as elsewhere:
        settings.SKILLENGINE_TOOL_ALLOW = [server.address, elsewhere.address]
        server.redirect(f"{elsewhere.base_url}/messages")
        assert "redirects are not followed" in ask().error
        assert elsewhere.requests == []


def test_a_key_is_not_sent_over_public_http(provider, server, ask, settings, monkeypatch):
    settings.SKILLENGINE_TOOL_ALLOW = []
    monkeypatch.setattr(guard, "_is_plainly_private", lambda host: False)
    assert ask().error == errors.IN_THE_CLEAR


def test_a_key_under_a_lost_secret_key(provider, ask, settings):
    settings.SECRET_KEY = "another"
    assert "another secret key" in ask().error


def test_a_crash_is_a_failure_and_its_text_is_not_logged(provider, ask, monkeypatch, caplog):
    def crash(*_):
        raise ValueError(PRIVATE)

    monkeypatch.setattr(providers, "complete", crash)
    assert "unexpectedly" in ask().error
    assert "ValueError" in caplog.text and "Marguerite" not in caplog.text

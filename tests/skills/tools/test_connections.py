"""The guard, TLS and the deadline."""

import socket
import threading
import time

import httpx
import pytest
from ssrfguard import Policy

from skills.tools.guard import is_listed, ssl_context
from tests.certificates import server_tls
from tests.mock_tool import MockTool, RawAnswer
from tests.skills.tools.calls import TIMED_OUT, call, tool_threads_end


@pytest.fixture
def secure_mock(tmp_path, settings, monkeypatch):
    """Serves TLS under a trusted certificate for the name `localhost`."""
    tls = server_tls(file := tmp_path / "localhost.pem", "localhost")
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    ssl_context.cache_clear()
    with MockTool(tls=tls) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address, f"localhost:{mock.port}"]
        mock.url = f"https://localhost:{mock.port}"
        yield mock
    ssl_context.cache_clear()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_an_unlisted_private_address_gets_no_request(mock, unlisted, host):
    result = call(f"http://{host}:{unlisted.port}/")
    assert "SKILLENGINE_TOOL_ALLOW" in result.error
    assert (result.status, unlisted.requests) == (None, [])


def test_the_list_names_a_host_as_the_url_does(mock, settings):
    assert not call(f"http://localhost:{mock.port}/").ok
    assert mock.requests == []
    settings.SKILLENGINE_TOOL_ALLOW = [f"LocalHost:{mock.port}"]
    assert call(f"http://localhost:{mock.port}/").ok


def test_the_guard_passes_any_port_of_an_address_that_it_takes_for_public(unlisted, monkeypatch):
    monkeypatch.setattr(Policy, "check_address", lambda self, address: None)
    assert call(unlisted.url).body == {"ok": True}


@pytest.mark.parametrize(
    ("url", "entry"),
    [("http://a_b/", "a_b:80"), ("https://a/", "a:443"), ("http://[::1]:81/", "[::1]:81")],
)
def test_list_entries_with_default_ports_and_ipv6(settings, url, entry):
    assert not is_listed(httpx.URL(url))
    settings.SKILLENGINE_TOOL_ALLOW = [entry]
    assert is_listed(httpx.URL(url))


def test_proxies_in_the_environment_are_ignored(mock, unlisted, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, unlisted.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert call(mock.url).ok
    assert (len(mock.requests), unlisted.requests) == (1, [])


def test_a_refused_connection(settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        settings.SKILLENGINE_TOOL_ALLOW = [address]
        assert call(f"http://{address}/").error == "The tool could not be reached."


def test_the_certificate_must_name_the_host(secure_mock):
    assert "certificate" in call(f"https://{secure_mock.address}/").error
    assert secure_mock.requests == []
    assert call(secure_mock.url).body == {"ok": True}


@pytest.mark.parametrize(("timeout", "seconds"), [(0.2, None), (0.2, 30), (30, 0.2)])
def test_the_shorter_deadline_holds(mock, timeout, seconds):
    late = threading.Timer(10, mock.hold().set)
    late.start()
    result = call(mock.url, timeout_seconds=timeout, seconds=seconds)
    late.cancel()
    assert result.value == {"error": TIMED_OUT, "status": None, "body": None}
    assert result.milliseconds >= 200
    assert tool_threads_end()


@pytest.mark.parametrize("seconds", [0, -1])
def test_with_no_time_left_nothing_is_sent(mock, seconds):
    assert call(mock.url, seconds=seconds).error == TIMED_OUT
    assert mock.requests == []


@pytest.mark.parametrize("server", ["mock", "secure_mock"])
@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_trickle_is_hung_up_on(request, server, opening):
    mock, hung_up = request.getfixturevalue(server), threading.Event()

    def trickle(connection):
        try:
            connection.sendall(opening)
            for _ in range(1000):
                connection.sendall(b"x")
                time.sleep(0.02)
        except OSError:
            hung_up.set()

    mock.respond = lambda request: RawAnswer(trickle)
    ssl_context()
    assert call(mock.url, seconds=1).error == TIMED_OUT
    assert hung_up.wait(5)
    assert tool_threads_end()


def test_a_slow_lookup_times_out_and_nothing_is_sent_late(mock, monkeypatch):
    answered, look_up = threading.Event(), socket.getaddrinfo

    def slow_lookup(*arguments):
        answered.wait(10)
        return look_up(*arguments)

    monkeypatch.setattr(socket, "getaddrinfo", slow_lookup)
    assert call(mock.url, seconds=0.2).error == TIMED_OUT
    answered.set()
    assert tool_threads_end()
    assert call(mock.url + "/next").ok
    assert [request.path for request in mock.requests] == ["/next"]

"""The outbound proxy, certificates and hosts with several addresses, for all who call out."""

import base64
import socket
from contextlib import ExitStack

import httpx
import pytest
from ssrfguard import Policy

from executions.channels.calling import post
from skills.language_models.errors import ModelFailed
from skills.language_models.transport import guarded_client
from skills.tools import transports
from skills.tools.guard import ssl_context
from tests.certificates import server_tls
from tests.mock_proxy import MockProxy
from tests.mock_tool import MockTool
from tests.skills.tools.calls import TIMED_OUT, call

PUBLIC, ALSO_PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2", "127.0.0.3"


def ask_model(url):
    try:
        guarded_client({}).post(url, json={}, timeout=10)
    except ModelFailed as failure:
        return str(failure)
    return None


ERROR_OF = {
    "tool": lambda url: call(url).error,
    "model": ask_model,
    "channel": lambda url: post("WhatsApp", url, {}, {}).error,
}


@pytest.fixture(params=ERROR_OF)
def error_of(request):
    return ERROR_OF[request.param]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Every name leads to loopback, of which the guard takes two addresses for public."""
    names = {"shop.test": [PUBLIC], "other.test": [PUBLIC], "inside.test": [PRIVATE]}
    look_up, check = socket.getaddrinfo, Policy.check_address

    def getaddrinfo(host, *arguments):
        if not (ips := [host] if host.startswith("127.") else names.get(host)):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [answer for ip in ips for answer in look_up(ip, *arguments)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(
        Policy,
        "check_address",
        lambda self, ip: str(ip) in (PUBLIC, ALSO_PUBLIC) or check(self, ip),
    )
    return names


@pytest.fixture
def open_shop(tmp_path, monkeypatch):
    def open_shop(*, days_left=1, is_trusted=True):
        tls = server_tls(tmp_path / "shop.pem", "shop.test", days_left)
        server_tls(tmp_path / "other.pem", "other.test")
        monkeypatch.setenv("SSL_CERT_FILE", f"{tmp_path}/{'shop' if is_trusted else 'other'}.pem")
        ssl_context.cache_clear()
        shop = shops.enter_context(MockTool(tls=tls))
        shop.url = f"https://shop.test:{shop.port}/"
        return shop

    with ExitStack() as shops:
        yield open_shop
    ssl_context.cache_clear()


@pytest.fixture
def shop(open_shop):
    return open_shop()


@pytest.fixture
def proxy(shop, settings):
    with MockProxy(shop) as proxy:
        settings.SKILLENGINE_OUTBOUND_PROXY = httpx.Proxy(f"http://me:p%40ss@{proxy.address}")
        yield proxy


def test_a_call_goes_through_the_proxy_which_alone_gets_its_password(error_of, proxy, shop):
    assert error_of(shop.url) is None
    [tunnel], [request] = proxy.requests, shop.requests
    assert (tunnel.method, tunnel.path) == ("CONNECT", f"shop.test:{shop.port}")
    assert tunnel.headers["Proxy-Authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
    assert "Proxy-Authorization" not in request.headers


@pytest.mark.parametrize(
    ("origin", "cause"),
    [
        ("https://inside.test", "neither public nor listed"),
        (f"https://{PRIVATE}", "neither public nor listed"),
        ("https://both.test", "neither public nor listed"),
        ("https://unknown.test", "name is unknown here"),
        ("http://shop.test", "use https://"),
    ],
)
def test_the_proxy_is_no_way_round_the_guard(error_of, proxy, shop, names, origin, cause):
    names["both.test"] = [PUBLIC, PRIVATE]
    assert cause in error_of(f"{origin}:{shop.port}/")
    assert proxy.requests == []


def test_a_name_that_leads_the_proxy_to_another_server_sends_it_nothing(error_of, proxy, shop):
    error = error_of(f"https://other.test:{shop.port}/")
    assert error.endswith("It is for another host.")
    assert (len(proxy.requests), shop.requests) == (1, [])


def test_a_listed_host_goes_by_proxy_unless_it_is_private(
    proxy, shop, settings, names, monkeypatch
):
    del names["shop.test"]
    settings.SKILLENGINE_TOOL_ALLOW = [f"shop.test:{shop.port}", f"other.test:{shop.port}"]
    assert call(shop.url).ok
    assert call(plain := f"http://other.test:{shop.port}/a").body == {"proxied": plain}
    monkeypatch.undo()  # loopback is private again
    with MockTool() as inside:
        settings.SKILLENGINE_TOOL_ALLOW = [inside.address]
        assert call(inside.url).body == {"ok": True}
    assert len(proxy.requests) == 2


def test_a_refusal_by_the_proxy_is_named(error_of, proxy, shop):
    proxy.answer(status=407)
    assert error_of(shop.url).endswith("The outbound proxy answered with status 407.")


def test_a_call_that_a_silent_proxy_held_back_clearly_failed(proxy, shop):
    proxy.hold()
    proxy.answer(status=504)
    result = call(shop.url, seconds=0.3)
    assert (result.error, result.outcome_unknown) == (TIMED_OUT, False)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"days_left": -1}, "has expired"), ({"is_trusted": False}, "SSL_CERT_FILE")],
)
def test_a_certificate_error_gives_its_cause(error_of, open_shop, fault, cause):
    error = error_of(open_shop(**fault).url)
    assert cause in error
    assert "shop.test" not in error


def test_https_to_a_plain_port_is_named(error_of, unlisted):
    assert "TLS handshake failed" in error_of(f"https://shop.test:{unlisted.port}/")


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_silent_address_leaves_time_for_the_next(shop, names, settings, monkeypatch, is_listed):
    monkeypatch.setattr(transports, "_LEAST_SECONDS_TO_CONNECT", 0)
    names["shop.test"] = [ALSO_PUBLIC, PUBLIC]
    settings.SKILLENGINE_TOOL_ALLOW = [f"shop.test:{shop.port}"] * is_listed
    silent = (ALSO_PUBLIC, shop.port)
    with socket.create_server(silent, backlog=0), socket.create_connection(silent):  # now full
        result = call(shop.url, seconds=3)
    assert result.ok
    assert result.milliseconds > 1_000

"""How a request leaves: straight to its host or through the outbound proxy, and past the guard."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import httpx
import ssrfguard
from django.conf import settings
from ssrfguard.httpx import SafeTransport

from skills.tools.guard import is_listed, policy_for, port_of, ssl_context

_LEAST_SECONDS_TO_CONNECT = 2.0

Addresses = list[Any]  # as `socket.getaddrinfo` gives them


class NotForProxy(httpx.ConnectError):
    """The guard could not vouch for this request, were the proxy to carry it."""


@contextmanager
def open_response(request: httpx.Request) -> Iterator[httpx.Response]:
    """Over a bare transport: a client would add cookies, proxies and URLs in the log."""
    addresses = _look_up(request.url)
    timeouts = request.extensions["timeout"]
    connect = _seconds_for_each(addresses, timeouts["connect"])
    request.extensions["timeout"] = timeouts | {"connect": connect}
    with (
        _transport(request.url, addresses) as transport,
        closing(transport.handle_request(request)) as response,
    ):
        yield response


def _look_up(url: httpx.URL) -> Addresses:
    try:
        return socket.getaddrinfo(url.raw_host.decode(), port_of(url), 0, socket.SOCK_STREAM)
    except socket.gaierror:
        return []


def _seconds_for_each(addresses: Addresses, seconds: float) -> float:
    """Addresses are tried in turn, so a silent one must leave time for the next."""
    return max(seconds / max(len(addresses), 1), _LEAST_SECONDS_TO_CONNECT)


def _transport(url: httpx.URL, addresses: Addresses) -> httpx.HTTPTransport:
    proxy = settings.SKILLENGINE_OUTBOUND_PROXY
    if is_listed(url):
        is_outside = proxy and not _is_private(url, addresses)
        return httpx.HTTPTransport(verify=ssl_context(), proxy=proxy if is_outside else None)
    if proxy:
        _vouch_for(url, addresses)
        return httpx.HTTPTransport(verify=ssl_context(), proxy=proxy)
    return SafeTransport(
        policy=policy_for(url), resolver=lambda *_: addresses, verify=ssl_context()
    )


def _is_private(url: httpx.URL, addresses: Addresses) -> bool:
    try:
        for *_, (ip, *_) in addresses:
            policy_for(url).check_address(ip)
    except ssrfguard.BlockedAddressError:
        return True
    return False


def _vouch_for(url: httpx.URL, addresses: Addresses) -> None:
    """The proxy looks the name up again, and may be told a private address that time.

    Only TLS catches that: the server there has no certificate for the name, so nothing is sent.
    """
    policy = policy_for(url)
    target = policy.check_url(str(url))
    if not addresses:
        raise NotForProxy("Its name is unknown here, so it must be in SKILLENGINE_TOOL_ALLOW.")
    ssrfguard.resolve(target, policy=policy, resolver=lambda *_: addresses)
    if url.scheme != "https":
        raise NotForProxy("Behind the outbound proxy, use https:// or SKILLENGINE_TOOL_ALLOW.")

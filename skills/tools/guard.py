"""Where a call may connect: public addresses, and what the installation lists."""

import ssl
from functools import cache

import httpx
from django.conf import settings
from ssrfguard import Policy
from ssrfguard.httpx import SafeTransport


def transport_for(url: httpx.URL) -> httpx.HTTPTransport:
    """A bare transport, for one call. A client would add cookies, proxies and URLs in the log."""
    port = url.port or (443 if url.scheme == "https" else 80)
    host = f"[{url.host}]" if ":" in url.host else url.host
    if f"{host}:{port}".lower() in map(str.lower, settings.SKILLENGINE_TOOL_ALLOW):
        return httpx.HTTPTransport(verify=ssl_context())
    return SafeTransport(policy=Policy(allowed_ports=frozenset({port})), verify=ssl_context())


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()

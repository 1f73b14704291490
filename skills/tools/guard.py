"""Where a call may connect: public addresses, and what the installation lists."""

import ipaddress
import ssl
from collections.abc import Mapping
from functools import cache

import httpx
from django.conf import settings
from ssrfguard import Policy

from skills.tools.secret_headers import secret_values

IN_THE_CLEAR = "Secret headers are not sent to a public http:// address. Use https://."


def policy_for(url: httpx.URL) -> Policy:
    """Public addresses, on any port."""
    return Policy(allowed_ports=frozenset({port_of(url)}))


def exposes_headers(url: httpx.URL, headers: Mapping[str, str]) -> bool:
    """Whether a call would carry a secret across the internet unencrypted."""
    is_public = not (is_listed(url) or _is_plainly_private(url.host))
    return url.scheme == "http" and is_public and bool(secret_values(headers))


def origin_of(url: str) -> tuple[str, str, int]:
    parsed = httpx.URL(url)
    return parsed.scheme, parsed.host, port_of(parsed)


def allow_entry(url: httpx.URL | str) -> str:
    """As SKILLENGINE_TOOL_ALLOW would list it."""
    url = httpx.URL(url)
    host = f"[{url.host}]" if ":" in url.host else url.host
    return f"{host}:{port_of(url)}".lower()


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def is_listed(url: httpx.URL) -> bool:
    return allow_entry(url) in map(str.lower, settings.SKILLENGINE_TOOL_ALLOW)


def _is_plainly_private(host: str) -> bool:
    """Such a host is not called at all until it is listed."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host == "localhost"


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()

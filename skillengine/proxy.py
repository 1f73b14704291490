"""What is believed of the proxy in front, when SKILLENGINE_BEHIND_TLS_PROXY is on."""

from ipaddress import ip_address

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The last forwarded address, which the proxy wrote. A client can write those before it."""
    last = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        return str(ip_address(last.partition("%")[0]))
    except ValueError:
        return request.META.get("REMOTE_ADDR")

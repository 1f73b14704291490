"""Reads the installation's configuration from environment variables."""

import os
import re
import sys
from dataclasses import dataclass, field
from email.utils import parseaddr
from typing import Annotated, Literal
from urllib.parse import urlsplit

import httpx
from django.core.exceptions import ImproperlyConfigured
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

SERVED_AT_VARIABLE = "_SKILLENGINE_SERVED_AT"  # `serve` sets it for its workers
SMTP_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400}


def _split_at_commas(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def _host_and_port(entry: str) -> str:
    found = re.fullmatch(r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})", entry)
    if not found or not 1 <= int(found[1]) <= 65535:
        raise ValueError(f"{entry!r} is not of the form host:port")
    return entry


def _python_tools(value: str) -> dict[str, str]:
    tools = {}
    for entry in _split_at_commas(value):
        name, _, path = (part.strip() for part in entry.partition("="))
        if not name or not re.fullmatch(r"\w+(\.\w+)+", path):
            raise ValueError(f"{entry!r} is not of the form name=dotted.path")
        tools[name] = path
    return tools


def _requests_and_seconds(value: str) -> tuple[int, int] | None:
    if (value := value.lower()) == "off":
        return None
    found = re.fullmatch(r"([0-9]{1,7}) */ *(\w+)", value)
    if not found or found[2] not in _PERIODS or not 1 <= int(found[1]) <= 1_000_000:
        raise ValueError(
            f"{value!r} is not of the form 600/minute: "
            "from 1 to 1000000 requests a second, minute, hour or day"
        )
    return int(found[1]), _PERIODS[found[2]]


def _bearer_token(value: str) -> str:
    if not re.fullmatch(r"[!-~]*", value):
        raise ValueError("It must be ASCII letters, digits and punctuation")
    return value


def _site_address(value: str) -> str:
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?/?", value):
        raise ValueError("It must be an address with no path, such as https://bot.example.com")
    return value.rstrip("/")


def is_encrypted_or_local(url: str) -> bool:
    parts = urlsplit(url)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return parts.scheme == "https" or (parts.scheme == "http" and is_local)


def _issuer(value: str) -> str:
    if not (is_encrypted_or_local(value) and re.fullmatch(r"\w+://[^/?#@\s]+(/[^?#\s]*)?", value)):
        raise ValueError("It must be an https:// address, such as https://accounts.example.com")
    return value.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _host(value: str) -> str:
    if not re.fullmatch(r"[\w.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]+", value):
        raise ValueError("It must be a host's name alone, such as smtp.example.com")
    return value


def _sender(value: str) -> str:
    if not value.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1]):
        raise ValueError("It must be an e-mail address, such as Skill Engine <bot@example.com>")
    return value


def _proxy_address(value: str) -> str:
    host = r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])"
    found = re.fullmatch(rf"http://(?:[^\s/?#@]+@)?{host}:([0-9]{{1,5}})/?", value, re.ASCII)
    if not found or not 1 <= int(found[1]) <= 65535:
        raise ValueError(
            "It must be http://host:port or http://user:password@host:port, "
            "with special characters percent-encoded"
        )
    return value


_COMMAS, _ANY_CASE = BeforeValidator(_split_at_commas), BeforeValidator(str.lower)


class Variables(BaseModel, alias_generator=lambda field: f"SKILLENGINE_{field.upper()}"):
    """The field `log_level` is read from SKILLENGINE_LOG_LEVEL, and so on."""

    debug: bool = False
    behind_tls_proxy: bool = False
    model: str = "auto"
    cache_mb: Annotated[int, Field(gt=0)] = 512
    secret_key_fallbacks: Annotated[list[str], _COMMAS] = []
    allowed_hosts: Annotated[list[str], _COMMAS] = []
    public_url: Annotated[str, AfterValidator(_site_address)] = ""
    tool_allow: Annotated[list[Annotated[str, AfterValidator(_host_and_port)]], _COMMAS] = []
    outbound_proxy: Annotated[str, AfterValidator(_proxy_address)] = ""
    python_tools: Annotated[dict[str, str], BeforeValidator(_python_tools)] = {}
    rate_limit: Annotated[tuple[int, int] | None, BeforeValidator(_requests_and_seconds)] = None
    metrics_token: Annotated[str, AfterValidator(_bearer_token)] = ""
    smtp_host: Annotated[str, AfterValidator(_host)] = ""
    smtp_port: Annotated[int, Field(ge=1, le=65535)] = 0
    smtp_security: Annotated[Literal["starttls", "tls", "none"], _ANY_CASE] = "starttls"
    smtp_username: str = ""
    smtp_password: str = ""
    mail_from: Annotated[str, AfterValidator(_sender)] = ""
    oidc_issuer: Annotated[str, AfterValidator(_issuer)] = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = ""
    oidc_name: str = "single sign-on"
    log_format: Annotated[Literal["json", "text"], _ANY_CASE] = (
        "text" if sys.stderr and sys.stderr.isatty() else "json"
    )
    log_level: Annotated[Literal["debug", "info", "warning", "error", "critical"], _ANY_CASE] = (
        "warning"
    )


# Each of these is of no use without the others that it lists.
_NEEDS = {
    "SKILLENGINE_OIDC_ISSUER": ["SKILLENGINE_OIDC_CLIENT_ID", "SKILLENGINE_OIDC_CLIENT_SECRET"],
    "SKILLENGINE_OIDC_CLIENT_ID": ["SKILLENGINE_OIDC_ISSUER"],
    "SKILLENGINE_SMTP_HOST": ["SKILLENGINE_MAIL_FROM"],
    "SKILLENGINE_SMTP_USERNAME": ["SKILLENGINE_SMTP_HOST", "SKILLENGINE_SMTP_PASSWORD"],
    "SKILLENGINE_SMTP_PASSWORD": ["SKILLENGINE_SMTP_USERNAME"],
}


def read() -> Variables:
    """A blank variable counts as unset. An error never repeats a value that may be a secret."""
    given = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    for name, needs in _NEEDS.items():
        if name in given and (missing := [each for each in needs if each not in given]):
            raise ImproperlyConfigured(f"{name}: Set {' and '.join(missing)} as well.")
    try:
        return Variables.model_validate(given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        why = error["msg"].removeprefix("Value error, ")
        if error["type"] == "bool_parsing":
            why = "Input should be 'true' or 'false'"
        raise ImproperlyConfigured(f"{error['loc'][0]}: {why}.") from None


@dataclass(frozen=True)
class OidcProvider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)  # or the debug page would show it
    name: str


def oidc(variables: Variables) -> OidcProvider | None:
    if not variables.oidc_issuer:
        return None
    return OidcProvider(
        variables.oidc_issuer,
        variables.oidc_client_id,
        variables.oidc_client_secret,
        variables.oidc_name,
    )


def allowed_hosts(variables: Variables) -> list[str]:
    public = [urlsplit(variables.public_url).hostname or ""] if variables.public_url else []
    public = [f"[{host}]" if ":" in host else host for host in public]
    return [*(variables.allowed_hosts or _LOOPBACK), *public]


def likely_url(variables: Variables) -> str:
    """Where people probably reach this server, for links that are made outside a request."""
    served = urlsplit(os.environ.get(SERVED_AT_VARIABLE, "http://127.0.0.1:8000"))
    hosts = [host.lstrip(".") for host in variables.allowed_hosts if host not in ("*", *_LOOPBACK)]
    if not hosts:
        return served.geturl()
    # A bare name or an IP address is more often there for health checks.
    host = min(hosts, key=lambda host: not re.search(r"\.[A-Za-z][\w-]*$", host))
    return f"https://{host}" if variables.behind_tls_proxy else f"http://{host}:{served.port}"


def outbound_proxy(variables: Variables) -> httpx.Proxy | None:
    """Also passes it on to libraries that make their own requests, as the model's download does."""
    if not variables.outbound_proxy:
        return None
    os.environ.setdefault("HTTPS_PROXY", variables.outbound_proxy)
    return httpx.Proxy(variables.outbound_proxy)  # whose repr hides the password

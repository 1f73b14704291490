"""The settings of a web chat, read as people type them."""

import re
from contextlib import suppress
from typing import Annotated

import httpx
from pydantic import AfterValidator, Field

from skills.services import limits
from skills.services.definition.fields import Code, Name, Text
from skills.services.validation.parsing import Strict

ANY_ORIGIN = "*"
# Nothing that passes can end a directive of a Content-Security-Policy, or a header.
_ORIGIN = re.compile(r"https?://([a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|\[[0-9a-f:.]+\])(:[0-9]+)?")
_TYPED = re.compile(
    r"((?P<scheme>https?)://)?(?P<wildcard>\*\.)?"
    r"(?!null$)(?P<host>[^/?#@]+)(?<!:)"
    r"([/?#](?!.*[\s,;]https?://).*)?",  # a path is dropped, but not a second address
    re.IGNORECASE,
)
_LOCAL = re.compile(r"((.*\.)?localhost|127(\.[0-9]+){3}|\[::1\])(:|$)", re.IGNORECASE)
_NOT_AN_ORIGIN = (
    "This must be the address of one site, such as https://shop.example.com, "
    "or https://*.example.com for all of its subdomains."
)


def _origin(typed: str) -> str:
    """As a browser sends it: `Shop.example/help` is `https://shop.example`."""
    if (typed := typed.strip()) == ANY_ORIGIN:
        return typed
    if parts := _TYPED.fullmatch(typed):
        scheme = (parts["scheme"] or ("http" if _LOCAL.match(parts["host"]) else "https")).lower()
        with suppress(httpx.InvalidURL, UnicodeError):
            url = httpx.URL(f"{scheme}://{parts['host']}")
            host = url.netloc.decode().lower()
            if _ORIGIN.fullmatch(f"{scheme}://{host}") and (url.port or 0) < 2**16:
                return f"{scheme}://{parts['wildcard'] or ''}{host}"
    raise ValueError(_NOT_AN_ORIGIN)


def _each_once(origins: list[str]) -> list[str]:
    return list(dict.fromkeys(origins))


def _color(typed: str) -> str:
    digits = typed.strip().removeprefix("#").lower()
    if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", digits):
        raise ValueError("This must be a colour in hexadecimal, such as #2f5bea.")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _greeting(by_language: dict[str, str]) -> dict[str, str]:
    if len(by_language) > limits.GREETING_LANGUAGES:
        raise ValueError(f"This has more than the limit of {limits.GREETING_LANGUAGES} languages.")
    if any(len(text) > limits.GREETING_CHARS for text in by_language.values()):
        raise ValueError(f"This is longer than the limit of {limits.GREETING_CHARS:,} characters.")
    return {language: text for language, text in by_language.items() if text.strip()}


def _trimmed(typed: str) -> str:
    return typed.strip()


_Origin = Annotated[str, Field(max_length=limits.ORIGIN_CHARS), AfterValidator(_origin)]
_PerMinute = Annotated[int, Field(ge=1, le=limits.CHAT_MESSAGES_PER_MINUTE)]


class WebConfig(Strict):
    allowed_origins: Annotated[
        list[_Origin], Field(max_length=limits.ORIGINS), AfterValidator(_each_once)
    ] = Field(
        default=[],
        title="Allowed sites",
        description="Those that may show the chat, such as shop.example.com or *.example.com.",
    )
    title: Name = Field(default="", title="Title", description="It heads the chat.")
    greeting: Annotated[Text, AfterValidator(_greeting)] = Field(
        default={}, title="Greeting", description="What a visitor reads before they write."
    )
    color: Annotated[Code, AfterValidator(_color)] = Field(default="#2f5bea", title="Colour")
    identity_secret: Annotated[
        str, Field(max_length=limits.IDENTITY_SECRET_CHARS), AfterValidator(_trimmed)
    ] = Field(
        default="",
        title="Identity secret",
        description="Your site signs with it to say who a customer is. Anonymous chats need none.",
        repr=False,
    )
    messages_per_visitor: _PerMinute = Field(default=30, title="Messages a minute from a visitor")
    messages_per_address: _PerMinute = Field(
        default=120, title="Messages a minute from an IP address"
    )
    messages_per_channel: _PerMinute = Field(default=1_200, title="Messages a minute in all")

    def allows(self, origin: str) -> bool:
        """`origin` is a browser's header. A sandboxed page's `null` is no site's."""
        return bool(_ORIGIN.fullmatch(origin)) and any(
            _covers(allowed, origin) for allowed in self.allowed_origins
        )


def _covers(allowed: str, origin: str) -> bool:
    start, wildcard, end = allowed.partition("*")
    return origin.startswith(start) and origin.endswith(end) if wildcard else origin == allowed

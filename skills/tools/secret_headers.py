"""The credentials among a tool's headers, in each form that a service may quote them back."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

# Every other header counts as secret, whatever it is called.
_NOT_SECRET = re.compile(r"accept(-.*)?|user-agent|cache-control|prefer|.*version", re.IGNORECASE)
_CREDENTIAL = re.compile("auth|key|token|secret|pass|cookie|session|sign|credential", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)[\w+/=-]{12,}")
_PAIR_VALUE = re.compile(r'="?([^\s;,"]{8,})')


def secret_values(headers: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value for name, value in headers.items() if value and not _NOT_SECRET.fullmatch(name)
    }


def quotable_secrets(headers: Mapping[str, str], *, has_failed: bool) -> Iterator[str]:
    """A good answer may by right hold a value such as `X-Shop: acme`, which is then left alone."""
    for name, value in secret_values(headers).items():
        if has_failed or _CREDENTIAL.search(name) or _RANDOM.fullmatch(value):
            yield value
            yield from _parts(value)


def _parts(value: str) -> Iterator[str]:
    """The token of `Bearer token`, the password inside `Basic …`, the values of `a=b; c=d`."""
    scheme, _, token = value.partition(" ")
    if token and scheme.isalpha():
        yield token
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(token).decode().partition(":")
            yield password or user  # some services take the key as the user
    yield from _PAIR_VALUE.findall(value)

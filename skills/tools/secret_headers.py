"""The credentials among a tool's headers, in each form that a service may quote them back."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from skills.services.text.masking import is_distinctive

# Every other header counts as secret, whatever it is called.
_NOT_SECRET = re.compile(r"accept(-.*)?|user-agent|cache-control|prefer|.*version", re.IGNORECASE)
_CREDENTIAL = re.compile("auth|key|token|secret|pass|cookie|session|sign|credential", re.IGNORECASE)
_IDENTIFIER = re.compile(r"\b(id|domain|host|tenant|store|account|user|locale)$", re.IGNORECASE)
_PART = re.compile(r"""[^\s:;,="]+=*(?![^\s:;,"])""")


def secret_values(headers: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value for name, value in headers.items() if value and not _NOT_SECRET.fullmatch(name)
    }


def quotable_secrets(headers: Mapping[str, str], *, has_failed: bool) -> Iterator[str]:
    """An answer may by right hold a store's id or an ordinary word, so those are left alone."""
    for name, value in secret_values(headers).items():
        is_credential = _CREDENTIAL.search(name)
        if is_credential or not _IDENTIFIER.search(name):
            yield from filter(is_distinctive, [value, *_parts(value)])
        if is_credential and has_failed:
            yield value.split()[-1]


def _parts(value: str) -> list[str]:
    """The token of `Bearer token`, both halves of `Basic …` or `id:key`, the values of `a=b`."""
    scheme, _, token = value.partition(" ")
    if not token or not re.fullmatch(r"[\w-]+", scheme):
        return _PART.findall(value)
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return [token, *base64.b64decode(token).decode().split(":", 1)]
    return [token, *_PART.findall(token)]

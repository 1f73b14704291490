"""Order numbers, phone numbers and email addresses, which only lower a message's score."""

from collections.abc import Collection, Iterable

import regex

_TOKEN = regex.compile(r"[a-zA-Z\d#+][a-zA-Z\d#@+._-]*+")
_LEAST_DIGITS = 5  # a shorter number may say what the message is about: a size, an hour, a year


def values_in(texts: Iterable[str]) -> set[str]:
    return {_plain(token) for text in texts for token in _TOKEN.findall(text) if _is_value(token)}


def without_values(text: str, known: Collection[str]) -> str:
    """`known` values stay: an error's code may be all that tells two skills apart."""
    kept = _TOKEN.sub(
        lambda found: "" if _is_value(found[0]) and _plain(found[0]) not in known else found[0],
        text,
    )
    return text if kept == text else " ".join(kept.split())


def _is_value(token: str) -> bool:
    return "@" in token or (not token.isalpha() and sum(map(str.isdigit, token)) >= _LEAST_DIGITS)


def _plain(token: str) -> str:
    return token.strip("#.").lower()

"""Hides given secrets, and card numbers, in a JSON value. `secrecy` decides what is secret."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from skills.services.card_numbers import card_spans
from skills.services.placeholders import spell
from skills.services.text import fold_digits

MASK = "••••"
SHORT = 3  # a secret this short is often equal to something else, such as an amount
_GROUPED_DIGITS = range(6, 35)  # such a number may be quoted with spaces or hyphens in it

_Spans = Callable[[str], Iterable[tuple[int, int]]]


def mask(value: Any, secrets: Collection[str]) -> Any:
    """A copy with every secret hidden, also where it is quoted inside a text."""
    forms = {form for secret in secrets if secret for form in spellings(fold_digits(secret))}
    if not forms:
        return value
    longest_first = sorted(forms, key=len, reverse=True)
    pattern = re.compile("|".join(map(_pattern, longest_first)), re.IGNORECASE)
    # Folding keeps every position.
    return _masked(
        value, lambda text: (each.span() for each in pattern.finditer(fold_digits(text)))
    )


def mask_cards(value: Any) -> Any:
    return _masked(value, card_spans)


def mask_fields(value: Any, names: Collection[str], secrets: Collection[str]) -> Any:
    """Hides a secret only where it is the whole value of a field with one of these names."""
    if isinstance(value, list):
        return [mask_fields(item, names, secrets) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: MASK if key in names and spell(item) in secrets else mask_fields(item, names, secrets)
        for key, item in value.items()
    }


def spellings(secret: str) -> set[str]:
    """As it is, inside JSON, and inside a URL."""
    in_json = (json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    return {secret, *in_json, quote(secret), quote(secret, safe=""), quote_plus(secret)}


def texts_in(value: Any) -> Iterator[str]:
    """Every string and number in a JSON value, as text."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif type(value) in (str, int, float):
        yield spell(value)


def _pattern(secret: str) -> str:
    literal = re.escape(secret)
    if len(secret) <= SHORT:
        return rf"(?<![a-z0-9]){literal}(?![a-z0-9])"
    if not secret.isdecimal():
        return literal
    digits = "[ -]?".join(secret) if len(secret) in _GROUPED_DIGITS else secret
    # A gap in a longer number, such as the customer's phone, would give the secret away.
    return rf"(?:(?<!\d)|(?<=%\w\w)){digits}(?!\d)"


def _masked(value: Any, find: _Spans) -> Any:
    match value:
        case dict():
            return {_masked(key, find): _masked(item, find) for key, item in value.items()}
        case list():
            return [_masked(item, find) for item in value]
        case None | bool():
            return value
    text = spell(value)
    if len(text) <= SHORT and not isinstance(value, str):
        return value  # a small number is an amount or a count far more often than an echo
    kept, position = [], 0
    for start, end in find(text):
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]]) if kept else value

"""Keeps sensitive answers out of everything but tools and conditions."""

import json
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import quote, quote_plus

from skills.services.placeholders import spell
from skills.services.text import fold_digits

MASK = "••••"
_SHORT = 3  # a secret this short is hidden only where it stands alone


def mask(value: Any, secrets: Collection[str]) -> Any:
    """A copy of a JSON value with every secret hidden, also where a tool has quoted it."""
    if not secrets:
        return value
    spellings = {each for secret in secrets if secret for each in _spellings(fold_digits(secret))}
    if not spellings:
        return value
    longest_first = sorted(spellings, key=len, reverse=True)
    return _masked(value, re.compile("|".join(map(_pattern, longest_first)), re.IGNORECASE))


def _spellings(secret: str) -> set[str]:
    return {secret, json.dumps(secret)[1:-1], quote(secret, safe=""), quote_plus(secret)}


def _pattern(secret: str) -> str:
    literal = re.escape(secret)
    if len(secret) <= _SHORT:
        return rf"(?<![a-z0-9]){literal}(?![a-z0-9])"
    # A gap in a longer number, such as the customer's phone, would give the secret away.
    return rf"(?:(?<!\d)|(?<=%\w\w)){literal}(?!\d)" if secret.isdecimal() else literal


def _masked(value: Any, secret: re.Pattern[str]) -> Any:
    match value:
        case dict():
            return {_masked(key, secret): _masked(item, secret) for key, item in value.items()}
        case list():
            return [_masked(item, secret) for item in value]
        case None | bool():
            return value
    text = spell(value)
    kept, position = [], 0
    for found in secret.finditer(fold_digits(text)):  # folding keeps every position
        kept.append(text[position : found.start()])
        position = found.end()
    return MASK.join([*kept, text[position:]]) if kept else value

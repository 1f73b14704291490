"""Hides given secrets, and card numbers, in a JSON value."""

import html
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from skills.services.flow.placeholders import to_text
from skills.services.text.card_numbers import card_spans, has_long_number
from skills.services.text.normalising import fold_digits

MASK = "••••"
SHORT = 3  # digits; such a number is an amount or a count far more often than a secret
_COMMONPLACE = re.compile(r".{0,4}|(?=.{0,15}$)[^\W\d]{1,9}( [^\W\d]{1,9})*")
_GROUPED_DIGITS = range(6, 35)  # such a number may be quoted with spaces or hyphens in it
_END_CHARS = 100  # a longer secret is known by its length and its ends: a pattern is costly

_Spans = Callable[[str], Iterable[tuple[int, int]]]


def is_distinctive(secret: str) -> bool:
    """Whether it is unlikely to turn up by chance, as "250", "2026" or "London" may."""
    return not _COMMONPLACE.fullmatch(secret)


def mask(value: Any, secrets: Collection[str]) -> Any:
    """With every secret hidden, also where it is quoted inside a text."""
    if not (forms := {form for _, form in _likely_forms(value, secrets)}):
        return value
    return _masked(value, _finder(forms), _finder(set(filter(is_distinctive, forms))))


def likely_in(value: Any, secrets: Collection[str]) -> set[str]:
    """Quickly, the secrets that `mask` might find. It would find none of the others."""
    return {secret for secret, _ in _likely_forms(value, secrets)}


def mask_cards(value: Any) -> Any:
    return _masked(value, card_spans, card_spans) if has_long_number(_all_text(value)) else value


def mask_fields(value: Any, names: Collection[str], secrets: Collection[str]) -> Any:
    """Hides a secret only where it is the whole value of a field with one of these names."""
    if isinstance(value, list):
        return [mask_fields(item, names, secrets) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: MASK
        if key in names and to_text(item) in secrets
        else mask_fields(item, names, secrets)
        for key, item in value.items()
    }


def spellings(secret: str) -> set[str]:
    """As it is, and inside JSON, HTML or a URL."""
    in_json = {json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
    in_json |= {each.replace("/", "\\/") for each in in_json}
    in_url = {quote(secret), quote(secret, safe=""), quote_plus(secret)}
    return {secret, html.escape(secret), *in_json, *in_url}


def texts_in(value: Any) -> list[str]:
    """Every string and number in a JSON value, as text."""
    texts: list[str] = []
    _gather([value], texts, keys=set())
    return texts


def _all_text(value: Any) -> str:
    texts: list[str] = []
    _gather([value], texts, keys := set[str]())
    return "\0".join([*texts, *map(str, keys)])


def _gather(items: Iterable[Any], texts: list[str], keys: set[str]) -> None:
    for item in items:
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, dict):
            keys.update(item)
            _gather(item.values(), texts, keys)
        elif isinstance(item, list):
            _gather(item, texts, keys)
        elif type(item) is int:
            texts.append(str(item))
        elif type(item) is float:
            texts.append(to_text(item))


def _likely_forms(value: Any, secrets: Collection[str]) -> Iterator[tuple[str, str]]:
    if secrets and (text := _all_text(value)):
        letters = _loosely(fold_digits(text))
        for secret in secrets:
            if secret.isascii() and secret.isalnum():  # a code, which has one spelling
                if secret.lower() in letters:
                    yield secret, secret
            elif 0 < len(secret) <= len(text):
                forms = spellings(fold_digits(secret))
                yield from ((secret, form) for form in forms if _loosely(form) in letters)


def _loosely(text: str) -> str:
    """Without all that a secret's pattern overlooks. To `re`, the Turkish ı and İ are an i."""
    text = text.casefold().replace(" ", "").replace("-", "")
    return text if text.isascii() else text.replace("ı", "i").replace("\u0307", "")


def _finder(forms: set[str]) -> _Spans:
    if not forms:
        return lambda text: ()
    longest_first = sorted(forms, key=len, reverse=True)
    pattern = re.compile("|".join(map(_pattern, longest_first)), re.IGNORECASE)
    # Folding keeps every position.
    return lambda text: (found.span() for found in pattern.finditer(fold_digits(text)))


def _pattern(secret: str) -> str:
    if (middle := len(secret) - 2 * _END_CHARS) > 0:
        start, end = re.escape(secret[:_END_CHARS]), re.escape(secret[-_END_CHARS:])
        return f"{start}(?s:.{{{middle}}}){end}"
    literal = re.escape(secret)
    if not is_distinctive(secret):  # only where it stands alone: not in a word, a price or a date
        before = r"(?:(?<![a-z0-9_])(?<!\d[.,/:-])|(?<=%\w\w)|(?<=\\n))"
        return rf"{before}{literal}(?![a-z0-9_]|[.,/:-]\d)"
    if not secret.isdecimal():
        return literal
    digits = "[ -]?".join(secret) if len(secret) in _GROUPED_DIGITS else secret
    # A gap in a longer number, such as the customer's phone, would give the secret away.
    return rf"(?:(?<!\d)|(?<=%\w\w)){digits}(?!\d)"


def _masked(value: Any, find: _Spans, find_in_key: _Spans) -> Any:
    match value:
        case dict():
            return {
                _masked(key, find_in_key, find_in_key): _masked(item, find, find_in_key)
                for key, item in value.items()
            }
        case list():
            return [_masked(item, find, find_in_key) for item in value]
        case None | bool():
            return value
    text = to_text(value)
    if len(text) <= SHORT and not isinstance(value, str):
        return value
    kept, position = [], 0
    for start, end in find(text):
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]]) if kept else value

"""Finds what is plainly a payment card's number: an issuer's prefix, its length, Luhn's check."""

import re
from collections.abc import Iterator

import regex

from skills.services.text.normalising import fold_digits

_ISSUED = re.compile(
    r"""
      4\d{15}(\d{3})?                                             # Visa
    | (5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard
    | 3[47]\d{13}                                                 # American Express
    | 3(0[0-5]|[689]\d)\d{11}(\d\d)?                              # Diners Club
    | 35(2[89]|[3-8]\d)\d{12,15}                                  # JCB
    | (5[06-8]|6\d)\d{14,17}                                      # Maestro, Discover, UnionPay
    | (220[0-4]|8[12]\d\d|9682|9792)\d{12}                        # Mir, RuPay, mada, Troy
    """,
    re.VERBOSE,
)
_GAP = r"(?:\s?[\-–]\s?|\s{1,2}|\.)"
_LONG_NUMBER = re.compile(rf"\d(?:{_GAP}?\d){{13}}")  # only its start: each repeat takes memory
_LAST_DIGIT = re.compile(rf"\d(?!{_GAP}?\d)")
# Not the decimals of a number, a phone number, or the middle of an IBAN.
_NOT_AFTER = r"(?<![\d+]|\d\.|\b[A-Z]{2}\d\d(?:\s?[A-Z\d]{4}){0,7}\s?)"
_AS_PRINTED = regex.compile(
    rf"""{_NOT_AFTER}(?:
        \d{{14,19}}
      | \d{{4}}(?:{_GAP}\d{{4}}){{3}}
      | \d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}
    )(?!\d)""",
    regex.VERBOSE,
)
_IN_ANY_GROUPS = regex.compile(rf"{_NOT_AFTER}\d(?:[ \-]?\d){{13,18}}(?![ \-]?\d|-[A-Za-z])")


def has_long_number(text: str) -> bool:
    """Without one it has no card number."""
    return _LONG_NUMBER.search(text) is not None


def card_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where card numbers stand, in order: alone in any grouping, or as printed among others."""
    for start, end in _long_numbers(text):
        alone = _IN_ANY_GROUPS.match(text, start)
        if alone and _is_card(alone[0]):
            yield alone.span()
            start = alone.end()
        for found in _AS_PRINTED.finditer(text, start, end, overlapped=True):
            if found.start() >= start and _is_card(found[0]):
                yield found.span()
                start = found.end()


def _long_numbers(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (run := _LONG_NUMBER.search(text, end)) and (
        last := _LAST_DIGIT.search(text, run.end() - 1)
    ):
        yield run.start(), (end := last.end())


def _is_card(typed: str) -> bool:
    digits = "".join(filter(str.isdecimal, fold_digits(typed)))
    return _ISSUED.fullmatch(digits) is not None and _passes_luhn(digits)


def _passes_luhn(digits: str) -> bool:
    weighed = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(each, 10)) for each in weighed) % 10 == 0

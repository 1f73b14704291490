"""Numbers written in digits, whose separators depend on language and region."""

import re
from fractions import Fraction
from functools import lru_cache

import regex

from skills.services.answers.locale import Locale
from skills.services.answers.words import word_table

_LONGEST_NUMERAL = 50
_ARABIC_COMMA = str.maketrans("،", ",")
_PLAIN = re.compile(r"\d+|\d*[.٫]\d+")
_DECIMAL_COMMA = re.compile(r"\d*,\d+")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,٬])(?:\d{3}(?P=mark))*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:(?!(?P=mark))[.,٫](?P<decimals>\d+))?"
)
# Normalising would turn "10²" into 102. A circled digit with no other beside it is harmless.
_NOT_A_DIGIT = regex.compile(r"[\p{No}--①-⑳]|\p{N}\p{No}|\p{No}\p{N}", regex.V1)


def has_false_digits(text: str) -> bool:
    """Powers, indices and fractions."""
    return bool(_NOT_A_DIGIT.search(text))


def read_numeral(numeral: str, locale: Locale) -> Fraction | None:
    if len(numeral) > _LONGEST_NUMERAL:
        return None
    digits = _with_decimal_point(numeral.lstrip("+-").translate(_ARABIC_COMMA), locale)
    if digits is None:
        return None
    return -Fraction(digits) if numeral.startswith("-") else Fraction(digits)


def writes_decimal_comma(locale: Locale) -> bool:
    return "," in _decimal_marks(locale.language, locale.region)


def _with_decimal_point(numeral: str, locale: Locale) -> str | None:
    if found := _THOUSANDS_OR_DECIMALS.fullmatch(numeral):
        mark, (usual, local) = found[1], _decimal_marks(locale.language, locale.region)
        if local is None:
            return None
        if mark != local:
            return numeral.replace(mark, "")
        return numeral.replace(mark, ".") if mark == usual else None
    if _PLAIN.fullmatch(numeral):
        return numeral.replace("٫", ".")
    if found := _GROUPED.fullmatch(numeral):
        return re.sub(r"\D", "", found["whole"]) + "." + (found["decimals"] or "0")
    if _DECIMAL_COMMA.fullmatch(numeral) and writes_decimal_comma(locale):
        return numeral.replace(",", ".")
    return None


@lru_cache(maxsize=256)
def _decimal_marks(tag: str, region: str | None) -> tuple[str | None, str | None]:
    """The language's own decimal mark, and the one that it is written with here, if known."""
    language = tag.partition("-")[0]
    usual = _decimal_mark(tag.replace("-", "_")) or _decimal_mark(language)
    if region is None:
        varies = tag == language and word_table(language, "number").get("decimal_mark_varies")
        return usual, None if varies else usual
    return usual, _decimal_mark(f"{tag}_{region}".replace("-", "_")) or usual


def _decimal_mark(identifier: str) -> str | None:
    from babel import localedata, numbers  # slow to load, and most answers need no separator

    return numbers.get_decimal_symbol(identifier) if localedata.exists(identifier) else None

"""A value as a customer reads it: plainly, or in the format that a placeholder names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import lru_cache
from typing import Any

from babel import Locale, UnknownLocaleError, dates, localedata, numbers

from skills.services.flow.paths import dig
from skills.services.flow.placeholders import as_number
from skills.services.text.language import base_language, canonical_tag, resolve
from skills.services.validation.cleaning import to_json

FORMATS = ("date", "time", "number", "money", "label", "list")
_NAMING_FIELDS = ("label", "name", "title")
_DATE = re.compile(r"\d{4}-\d{2}-\d{2}")
_TIME = re.compile(r"\d{2}:\d{2}(:\d{2}(\.\d+)?)?")
_TIMESTAMP = re.compile(r"\d{4}-\d{2}-\d{2}[T ]\d{2}:\d{2}.*")
_SIGN_AFTER_LETTERS = re.compile(r"[A-Za-z][^\w\s\u200e\u200f]+(?![\w\u200e])")
# Binary arithmetic leaves its noise past the ninth decimal, or past the fifteenth digit.
_DECIMALS, _DIGITS = 9, 15
_ROUNDING = Context(prec=100, rounding=ROUND_HALF_UP)  # as a till does


@dataclass(frozen=True)
class Style:
    """How one turn writes values."""

    language: str
    default_language: str = "en"
    region: str | None = None
    zone: tzinfo | None = None  # without one, a timestamp is shown as it is written
    yes: str = "Yes"
    no: str = "No"
    is_for_agents: bool = False  # they are given objects whole, as JSON

    @property
    def locale(self) -> Locale:
        return _locale(self.language, self.default_language, self.region)

    def translate(self, text: dict[str, str]) -> str:
        return resolve(text, self.language, self.default_language)


def format_value(value: Any, format: str | None, style: Style) -> str:
    """A value that does not fit the format, such as a masked one, is shown plainly.

    So is a `label`, which the value alone does not tell: `filling.py` looks that up.
    """
    name, argument = split_format(format or "")
    if name == "list":
        return _lines(value, argument, style)
    if name not in _WRITERS:
        return _plain(value, style)
    if isinstance(value, list):
        return _joined([format_value(item, format, style) for item in value])
    try:
        return _WRITERS[name](value, argument, style) or _plain(value, style)
    except (ValueError, ArithmeticError):  # a day that no calendar has, or an absurd number
        return _plain(value, style)


def split_format(format: str) -> tuple[str, str]:
    """`money:USD` as its name and its argument."""
    name, _, argument = format.partition(":")
    return name.strip(), argument.strip()


def is_currency(code: str) -> bool:
    return bool(numbers.is_currency(code.upper()))


def _plain(value: Any, style: Style) -> str:
    match value:
        case None:
            return ""
        case bool():
            return style.yes if value else style.no
        case float():
            return f"{_without_noise(value):f}"
        case list():
            return _joined([_plain(item, style) for item in value])
        case dict():
            return _object(value, style)
    return str(value)


def _object(value: dict[str, Any], style: Style) -> str:
    """Its translation, or else its name, or else its own texts and numbers."""
    if text := _translations(value):
        return style.translate(text)
    if style.is_for_agents:
        return to_json(value)
    names = (_plain(value.get(field), style) for field in _NAMING_FIELDS)
    parts = (
        each for each in value.values() if type(each) in (str, int, float) or _translations(each)
    )
    return next(filter(None, names), "") or _joined([_plain(each, style) for each in parts])


def _translations(value: Any) -> dict[str, str]:
    """Empty unless the value is a text by language, such as a tool's `{"en": …, "ar": …}`."""
    if not isinstance(value, dict) or not all(isinstance(v, str | None) for v in value.values()):
        return {}
    try:
        text = {canonical_tag(tag): words or "" for tag, words in value.items()}
    except ValueError:
        return {}
    by_base = {base_language(tag): words for tag, words in text.items()}
    return by_base | text if all(map(_is_language, by_base)) else {}


def _joined(words: list[str]) -> str:
    return ", ".join(filter(None, words))


def _lines(value: Any, field: str, style: Style) -> str:
    def line(item: Any) -> str:
        part = dig(item, field.split(".")) if field and isinstance(item, dict | list) else item
        return " ".join(_plain(part, style).split())

    return "\n".join(filter(None, map(line, value if isinstance(value, list) else [value])))


def _date(value: Any, _: str, style: Style) -> str | None:
    day = date.fromisoformat(value) if _is(_DATE, value) else _moment(value, style)
    # With its weekday, by which a customer notices a wrong day.
    return dates.format_date(day, "full", style.locale) if day else None


def _time(value: Any, _: str, style: Style) -> str | None:
    at = time.fromisoformat(value) if _is(_TIME, value) else _moment(value, style)
    return dates.format_time(time(at.hour, at.minute), "short", locale=style.locale) if at else None


def _number(value: Any, _: str, style: Style) -> str | None:
    if (number := _amount(value)) is None:
        return None
    with localcontext(_ROUNDING):
        return numbers.format_decimal(number, locale=style.locale, decimal_quantization=False)


def _money(value: Any, currency: str, style: Style) -> str | None:
    if (amount := _amount(value)) is None:
        return None
    with localcontext(_ROUNDING):
        written = numbers.format_currency(amount, currency.upper(), locale=style.locale)
    if style.locale.text_direction == "ltr":
        return written
    # Among right-to-left words, the sign that ends "US$" would be drawn before its letters.
    return _SIGN_AFTER_LETTERS.sub("\\g<0>\N{LEFT-TO-RIGHT MARK}", written)


_WRITERS: dict[str, Callable[[Any, str, Style], str | None]] = {
    "date": _date,
    "time": _time,
    "number": _number,
    "money": _money,
}


def _is(form: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and form.fullmatch(value) is not None


def _moment(value: Any, style: Style) -> datetime | None:
    if not _is(_TIMESTAMP, value):
        return None
    moment = datetime.fromisoformat(value)
    return moment.astimezone(style.zone) if moment.tzinfo and style.zone else moment


def _amount(value: Any) -> Decimal | None:
    number = _without_noise(value) if isinstance(value, float) else as_number(value)
    return (
        number if number is not None and len(number.as_tuple().digits) <= _ROUNDING.prec else None
    )


def _without_noise(value: float) -> Decimal:
    """0.30000000000000004 as 0.3. A short number, or a whole one, is as somebody meant it."""
    number = Decimal(repr(value))
    if len(number.as_tuple().digits) > _DECIMALS and not value.is_integer():
        number = Decimal(f"{round(value, _DECIMALS):.{_DIGITS}g}")
    return number.normalize() if number else Decimal(0)


@lru_cache(maxsize=1_024)
def _is_language(code: str) -> bool:
    return bool(localedata.exists(code))


@lru_cache(maxsize=256)
def _locale(language: str, default_language: str, region: str | None) -> Locale:
    """The closest that Babel has. A tag's own region, as in `pt-BR`, comes before the turn's."""
    for tag in (language, default_language):
        for name in (f"{tag}-{region or ''}", tag, base_language(tag)):
            try:
                return Locale.parse(name, sep="-")
            except (ValueError, UnknownLocaleError):
                continue
    return Locale("en")

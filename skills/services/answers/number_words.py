"""Numbers in words. One grammar serves every language; `number.toml` gives it the words."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from skills.services.answers.lexicon import Common, Phrase, phrases_of
from skills.services.answers.remainder import NUMBER, vocabulary
from skills.services.answers.tokens import words_of
from skills.services.answers.words import word_table

_MOST_PARTS = 60


class Kind(StrEnum):
    """The lists and tables of `number.toml`, and digits."""

    DIGITS = "digits"
    CARDINAL = "cardinals"
    ORDINAL = "ordinals"
    SCALE = "scales"
    COUNTED_SCALE = "counted_scales"
    AND = "and"
    POINT = "point"
    MINUS = "minus"
    HALF = "half"
    AND_HALF = "and_half"
    ORDINAL_PREFIX = "ordinal_prefixes"
    UNCLEAR = "unclear"
    MARKER = "markers"
    OPTION = "options"
    LAST = "last"
    # The words around a number, which are listed elsewhere.
    COURTESY = "courtesies"
    OTHER = "other"


class Part(NamedTuple):
    kind: Kind
    value: Fraction = Fraction(0)
    # The table's switches that concern this word.
    before_tens: bool = False
    takes_teens: bool = False
    shortens: bool = False


VALUED = (Kind.CARDINAL, Kind.ORDINAL, Kind.SCALE, Kind.COUNTED_SCALE)
SCALES = (Kind.SCALE, Kind.COUNTED_SCALE)
_ZERO = Part(Kind.CARDINAL)


class _NoNumberError(Exception):
    pass


@cache
def number_words(language: str) -> dict[Phrase, tuple[Part, ...]]:
    table = word_table(language, "number")
    # So that the "cent" of "per cent" and the "一" of "一下" are no numbers.
    kinds = {
        phrase: Kind.COURTESY if meaning is Common.COURTESY else Kind.OTHER
        for phrase, meaning in vocabulary(NUMBER, language).items()
    }
    kinds |= phrases_of(table, (kind for kind in Kind if kind not in VALUED))
    words = {phrase: _spelled_out(Part(kind)) for phrase, kind in kinds.items()}
    for kind in VALUED:
        for key, spellings in table.get(kind, {}).items():
            value = int(key)
            part = Part(
                kind,
                Fraction(value),
                before_tens=value < 10 and table.get("units_before_tens", False),
                takes_teens=value in table.get("tens_that_take_teens", []),
                shortens=kind in SCALES and table.get("last_scale_implied", False),
            )
            words |= dict.fromkeys(map(words_of, spellings), _spelled_out(part))
    return words


def value_of(parts: Sequence[Part]) -> Fraction | None:
    """None unless the parts make exactly one number: "two three" is not 5."""
    negative = bool(parts) and parts[0].kind is Kind.MINUS
    try:
        if len(parts) > _MOST_PARTS:
            raise _NoNumberError
        return -_unsigned(parts[1:]) if negative else _unsigned(parts)
    except _NoNumberError:
        return None


def _spelled_out(part: Part) -> tuple[Part, ...]:
    """A word that says two things, such as "trescientos", as both."""
    if part.kind is Kind.AND_HALF:
        return Part(Kind.AND), Part(Kind.HALF)
    if part.kind is not Kind.CARDINAL or part.value < 100:
        return (part,)
    scale = Fraction(10 ** (len(str(part.value)) - 1))
    return Part(Kind.CARDINAL, part.value / scale), Part(Kind.SCALE, scale)


def _unsigned(parts: Sequence[Part]) -> Fraction:
    """Splits at the largest scale: what stands before multiplies it, what follows is added."""
    scales = [index for index, part in enumerate(parts) if part.kind in SCALES]
    if not scales:
        return _below_scales(parts)
    at = max(scales, key=lambda index: parts[index].value)
    before, scale, after = parts[:at], parts[at], parts[at + 1 :]
    if not before and (scale.kind is Kind.COUNTED_SCALE or (scale.shortens and scale.value > 100)):
        raise _NoNumberError
    count = _unsigned(before) if before else Fraction(1)
    is_muddled = any(
        part.kind is Kind.ORDINAL or (part.kind is Kind.POINT and scale.value <= 100)
        for part in before
    )
    if is_muddled or not 0 < count < scale.value:
        raise _NoNumberError
    return count * scale.value + (_remainder(after, scale) if after else 0)


def _remainder(parts: Sequence[Part], scale: Part) -> Fraction:
    is_linked = len(parts) > 1 and (parts[0].kind is Kind.AND or parts[0] == _ZERO)
    if is_linked and parts[1].kind is not Kind.POINT:
        parts = parts[1:]
    value = _unsigned(parts)
    if [part.kind for part in parts] == [Kind.HALF]:
        return scale.value / 2 if scale.value >= 1000 or scale.value == 12 else value
    if scale.shortens and len(parts) == 1 and value < 10 and not is_linked:
        return value * scale.value / 10
    if not 0 < value < scale.value:
        raise _NoNumberError
    return value


def _below_scales(parts: Sequence[Part]) -> Fraction:
    kinds = [part.kind for part in parts]
    if kinds == [Kind.HALF]:
        return Fraction(1, 2)
    if kinds[-2:] == [Kind.AND, Kind.HALF]:
        return _whole(parts[:-2]) + Fraction(1, 2)
    if kinds == [Kind.DIGITS]:
        return parts[0].value
    if Kind.POINT in kinds:
        at = kinds.index(Kind.POINT)
        return (_whole(parts[:at]) if at else 0) + _decimals(parts[at + 1 :])
    return _whole(parts)


def _decimals(parts: Sequence[Part]) -> Fraction:
    """Digit by digit, or zeros and then a number: "one four", "zero twenty-five"."""
    digits = ""
    while parts and parts[0].kind is Kind.CARDINAL and parts[0].value < 10:
        if parts[0].before_tens and parts[0].value and parts[-1].value >= 10:
            break
        digits, parts = digits + str(parts[0].value), parts[1:]
    if parts or not digits:
        if digits.strip("0") or any(part.kind is not Kind.CARDINAL for part in parts[-1:]):
            raise _NoNumberError
        digits += str(_whole(parts))
    return Fraction(f"0.{digits}")


def _whole(parts: Sequence[Part]) -> Fraction:
    """One word, or tens and units."""
    if len(parts) == 3 and parts[1].kind is Kind.AND:
        parts = parts[::2]
    if len(parts) == 1 and parts[0].kind is Kind.DIGITS and parts[0].value.denominator == 1:
        return parts[0].value
    if not 0 < len(parts) <= 2 or any(p.kind not in (Kind.CARDINAL, Kind.ORDINAL) for p in parts):
        raise _NoNumberError
    if len(parts) == 1:
        return parts[0].value
    tens, units = reversed(parts) if parts[0].before_tens else parts
    smallest_tens = 10 if units.before_tens or tens.kind is Kind.ORDINAL else 20
    room = 20 if tens.takes_teens else 10
    if tens.value % 10 or tens.value < smallest_tens or not 0 < units.value < room:
        raise _NoNumberError
    return tens.value + units.value

"""The one number in an answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from skills.services.answers.implied_counts import with_counts_spelled_out
from skills.services.answers.lexicon import Lexicon, merged, table_language
from skills.services.answers.locale import Locale
from skills.services.answers.money import as_fraction, find_joint
from skills.services.answers.number_words import SCALES, VALUED, Kind, Part, number_words, value_of
from skills.services.answers.numerals import has_false_digits, read_numeral, writes_decimal_comma
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.remainder import NUMBER, Remainder, without_number_sign
from skills.services.answers.tokens import Token, tokenise
from skills.services.answers.words import word_table, words_in_all_languages
from skills.services.text.normalising import fold_digits, normalise, plain

_SPACED_DIGITS = re.compile(r"(?<![\d.,])(?<!\d[ '’])[1-9]\d{0,2}(?:[ '’]\d{3})++(?!\d)")
_POINT_IN_ORDINAL = re.compile(r"(?<=\d)\.(?=[ºª])")
_FIRST_DIGIT = re.compile(r"\d")
_NUMERIC = (*VALUED, Kind.DIGITS, Kind.HALF, Kind.MINUS, Kind.ORDINAL_PREFIX)
_ONE = Part(Kind.CARDINAL, Fraction(1))


class Word(NamedTuple):
    part: Part | None
    token: Token
    indexes: range  # of its tokens

    @property
    def kind(self) -> Kind | None:
        return self.part.kind if self.part else None


class Reading(NamedTuple):
    value: Fraction
    is_ordinal: bool
    is_in_digits: bool
    # Says that it counts among others: "the second one", "第二".
    is_rank: bool
    indexes: range  # of its tokens


def read_number(text: str, locale: Locale, prompt: Prompt = NO_PROMPT) -> int | float | None:
    if has_false_digits(text):
        return None
    if first := _FIRST_DIGIT.search(text):
        text = without_number_sign(text[: first.start()]) + text[first.start() :]
    text = _closed_up(fold_digits(plain(_POINT_IN_ORDINAL.sub("", text))), locale)
    tokens = tokenise(text)
    readings = _repeated(classify(tokens, locale)) or _amount(text, tokens, locale)
    if not readings and prompt.was_asked:
        tokens = with_counts_spelled_out(tokens, prompt, table_language(locale))
        readings = _repeated(classify(tokens, locale))
    if not readings:
        return None
    reading = readings[0]
    if not prompt.was_asked and reading.is_ordinal:
        return None  # "a table for the 4th"
    if reading.value == 1 and not reading.is_in_digits:
        prompt = replace(prompt, was_asked=True)  # in passing, "un" is an article
    remainder = Remainder(NUMBER, table_language(locale), prompt)
    taken = {index for each in readings for index in each.indexes}
    return _exactly(reading.value) if remainder.allows(text, tokens, taken) else None


def classify(tokens: Sequence[Token], locale: Locale) -> list[Word]:
    language = table_language(locale)
    words: list[Word] = []
    for start, end, parts in _lexicon(language).read(tokens):
        token = tokens[start]
        follows_digits = bool(words) and words[-1].kind is Kind.DIGITS
        if token.is_numeral:
            # A code such as "A12" is no number.
            value = None if token.glued else read_numeral(token.text, locale)
            parts = (Part(Kind.UNCLEAR) if value is None else Part(Kind.DIGITS, value),)
        elif follows_digits and token.text in _unclear_after_digits(language):
            parts = (Part(Kind.UNCLEAR),)
        elif follows_digits and _is_ordinal_suffix(token):
            digits = words.pop()
            parts = (Part(Kind.ORDINAL, digits.part.value if digits.part else Fraction()),)
            token, start = digits.token, digits.indexes.start
        words += [Word(part, token, range(start, end)) for part in parts or [None]]
    return words


def find_number(words: Sequence[Word]) -> Reading | None:
    numeric = [index for index, word in enumerate(words) if word.kind in _NUMERIC]
    if not numeric:
        return None
    start, end = numeric[0], numeric[-1] + 1
    if start and words[start - 1].kind is Kind.POINT:
        start -= 1
    inside, outside = words[start:end], [*words[:start], *words[end:]]
    clause = inside[0].token.clause
    if any(word.kind is Kind.UNCLEAR and word.token.clause >= clause for word in outside):
        return None
    parts = [word.part or Part(Kind.UNCLEAR) for word in inside]
    is_ordinal = any(part.kind in (Kind.ORDINAL, Kind.ORDINAL_PREFIX) for part in parts)
    if parts[0].kind is Kind.ORDINAL_PREFIX:
        parts = parts[1:]
    elif len(parts) > 1 and parts[-2].kind is Kind.ORDINAL and parts[-1][:2] == _ONE[:2]:
        parts = parts[:-1]  # "the second one"
    value = value_of(parts)
    if value is None or (is_ordinal and (value < 1 or value.denominator > 1)):
        return None
    if len({word.token.clause for word in inside}) > 1 and not _pauses_after_scales(inside):
        return None
    is_in_digits = any(word.token.is_numeral for word in inside)
    indexes = range(inside[0].indexes.start, inside[-1].indexes.stop)
    return Reading(value, is_ordinal, is_in_digits, len(parts) < len(inside), indexes)


def _repeated(words: Sequence[Word]) -> list[Reading]:
    """The one number, which may be given both in words and in digits: "forty-five (45)"."""
    if reading := find_number(words):
        return [reading]
    in_digits = find_number([word for word in words if word.token.is_numeral])
    in_words = find_number([word for word in words if not word.token.is_numeral])
    if in_digits and in_words and in_digits[:2] == in_words[:2] and in_digits.value > 10:
        return [in_digits, in_words]  # "two 2" may be two of size 2
    return []


def _amount(text: str, tokens: list[Token], locale: Locale) -> list[Reading]:
    """The two parts of "12 euros 50", each with the value of the whole."""
    joint = find_joint(text, tokens, table_language(locale))
    if joint is None:
        return []
    start, after = joint.currency.stop, tokens[joint.fraction.start : joint.fraction.stop]
    whole = find_number(classify(tokens[: joint.currency.start], locale))
    words = classify(after, locale)
    is_linked = bool(joint.parts and words) and words[0].kind is Kind.AND
    rest = find_number(words)
    if not (whole and rest) or whole.is_ordinal or rest.is_ordinal or whole.value.denominator > 1:
        return []
    end = start + rest.indexes.stop
    is_in_a_row = (
        (whole.indexes.stop, rest.indexes.start) == (joint.currency.start, is_linked)
        and tokens[whole.indexes.start].clause == tokens[end - 1].clause
        and (not joint.parts or end == joint.fraction.stop)
    )
    fraction = as_fraction(rest.value, tokens[start - 1 : end], joint.parts)
    if not is_in_a_row or fraction is None or whole.value < 0:
        return []
    whole = whole._replace(value=whole.value + fraction)
    return [whole, whole._replace(indexes=range(start, joint.end or end))]


def _pauses_after_scales(words: Sequence[Word]) -> bool:
    """Since "one thousand, two hundred" is a number, while "twenty, one" is two."""
    return all(
        word.kind in SCALES and word.part and word.part.value >= 1000
        for word, following in pairwise(words)
        if word.token.clause != following.token.clause
    )


def _closed_up(text: str, locale: Locale) -> str:
    """With "1 500" as "1500", unless it could be two numbers, as in "2 500 ml bottles"."""
    found = _SPACED_DIGITS.search(text)
    if not found:
        return text
    if " " in found[0] and any(map(str.isalpha, text)) and not writes_decimal_comma(locale):
        return text
    end = found.end()
    # With its groups closed up, a comma in the number can only be the decimal mark.
    rest = re.sub(r"^,(?=\d)", ".", text[end:])
    return text[: found.start()] + re.sub(r"\D", "", found[0]) + rest


def _is_ordinal_suffix(token: Token) -> bool:
    return token.glued and token.text in words_in_all_languages("number", "ordinal_suffixes")


def _exactly(value: Fraction) -> int | float | None:
    """None for what JSON would round."""
    if not -(2**63) <= value < 2**63:
        return None
    if value.denominator == 1:
        return int(value)
    return float(value) if Fraction(repr(float(value))) == value else None


@cache
def _lexicon(language: str | None) -> Lexicon[tuple[Part, ...]]:
    unclear: tuple[Part, ...] = (Part(Kind.UNCLEAR),)
    return merged(language, number_words, unclear)


@cache
def _unclear_after_digits(language: str | None) -> set[str]:
    table = word_table(language, "number") if language else {}
    return set(map(normalise, table.get("unclear_after_digits", [])))

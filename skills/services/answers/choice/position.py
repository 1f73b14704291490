"""An option named by its number: "2", "the second one", "the last one".

A number is a position only if it can be nothing else: among Grade 5 to 9, "4" is a grade.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from skills.services.answers.locale import Locale
from skills.services.answers.number import Reading, Word, classify, find_number
from skills.services.answers.number_words import Kind
from skills.services.answers.tokens import Token

# An option's labels, one for each language.
Labels = Sequence[Sequence[Token]]

# Longer runs of digits are order numbers and the like, for which "2" does not stand.
_QUANTITY = re.compile(r"(?<!\d)\d{1,4}(?!\d)")


class Position(NamedTuple):
    option: int
    taken: set[int]  # the tokens that say so


def read_position(
    tokens: Sequence[Token], labels: Sequence[Labels], locale: Locale
) -> Position | None:
    words = classify(tokens, locale)
    taken = {i for word in words if word.kind in (Kind.MARKER, Kind.OPTION) for i in word.indexes}
    if last := next((word for word in words if word.kind is Kind.LAST), None):
        index, said = len(labels) - 1, last.indexes
    elif (reading := find_number(words)) and reading.value.denominator == 1:
        index, said = _by_number(reading, words, labels, locale), reading.indexes
    else:
        return None
    if not 0 <= index < len(labels) or _is_in_other_labels(tokens[said.start], index, labels):
        return None
    return Position(index, taken.union(said))


def digits_in(labels: Labels) -> set[int]:
    """The quantities that an option is shown with."""
    numerals = (token.text for label in labels for token in label if token.is_numeral)
    return {int(digits) for numeral in numerals for digits in _QUANTITY.findall(numeral)}


def _by_number(
    reading: Reading, words: list[Word], labels: Sequence[Labels], locale: Locale
) -> int:
    """The option's index, or -1."""
    number = int(reading.value)
    around = {word.kind for word in words if word.indexes.start not in reading.indexes}
    if Kind.OPTION in around or reading.is_rank:
        return number - 1
    if not reading.is_ordinal:
        if Kind.MARKER not in around and around - {Kind.COURTESY}:
            return -1  # "I want 2"
        if called := [i for i, each in enumerate(labels) if _is_called(each, str(number))]:
            return called[0] if len(called) == 1 else -1
    shown, is_numbered = _numbers_shown(labels, locale)
    if holders := {index for index, numbers in enumerate(shown) if number in numbers}:
        is_count = not reading.is_ordinal and Kind.MARKER not in around and _are_counts(labels)
        return min(holders) if len(holders) == 1 and (is_count or number - 1 in holders) else -1
    is_spelled_ordinal = reading.is_ordinal and not reading.is_in_digits
    if is_numbered and not (is_spelled_ordinal and (around or not _is_series(labels))):
        return -1
    return number - 1


def _numbers_shown(labels: Sequence[Labels], locale: Locale) -> tuple[list[set[int]], bool]:
    """Each option's numbers, and whether the options are told apart by them.

    One "Set of four mugs" makes no scale, but "Two nights" and "Four nights" do.
    """
    digits = [digits_in(each) for each in labels]
    spelled = [{n for label in each for n in _counted_in(label, locale)} for each in labels]
    is_numbered = any(digits) or sum(map(bool, spelled)) > 1
    return [a | b for a, b in zip(digits, spelled, strict=True)], is_numbered


def _counted_in(label: Sequence[Token], locale: Locale) -> set[int]:
    """Number words, and rows of a symbol such as ★★★."""
    kinds = (Kind.CARDINAL, Kind.ORDINAL)
    found = {int(w.part.value) for w in classify(label, locale) if w.part and w.kind in kinds}
    rows = [a.text for a, b in pairwise(label) if a.text == b.text and not a.text.isalnum()]
    if rows:
        found.add(rows.count(rows[0]) + 1)
    return found


def _is_called(labels: Labels, number: str) -> bool:
    return any(len(label) == 1 and label[0].text == number for label in labels)


def _are_counts(labels: Sequence[Labels]) -> bool:
    """As "2 guests" and "4 guests" are, where a bare "two" is a count."""
    return all(
        any(sum(token.is_numeral for token in label) == 1 and label[0].is_numeral for label in each)
        for each in labels
    )


def _is_series(labels: Sequence[Labels]) -> bool:
    """As Floor 5 and Floor 6 are, where a bare "second" is a floor."""
    return all(
        any(len(label) > 1 and label[-1].text.isdecimal() for label in each) for each in labels
    )


def _is_in_other_labels(word: Token, index: int, labels: Sequence[Labels]) -> bool:
    """Beside Economy and First class, "first" could mean either."""
    holders = [
        other
        for other, each in enumerate(labels)
        if any(token.text == word.text for label in each for token in label)
    ]
    return not word.is_numeral and bool(holders) and index not in holders

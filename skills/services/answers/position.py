"""An option named by its number: "2", "the second one", "the last one"."""

from collections.abc import Sequence

from skills.services.answers.lexicon import Phrase
from skills.services.answers.locale import Locale
from skills.services.answers.number import Reading, Word, classify, find_number
from skills.services.answers.number_words import Kind
from skills.services.answers.tokens import Token

_HARMLESS = {Kind.MARKER, Kind.FILLER}


def read_position(
    tokens: Sequence[Token], labels: Sequence[Sequence[Phrase]], locale: Locale
) -> int | None:
    """`labels` are each option's, since what they say may make a position mean something else."""
    words = classify(tokens, locale)
    if any(word.kind is Kind.LAST for word in words):
        return _last(words, labels)
    reading = find_number(words)
    if reading is None or not reading.around <= _HARMLESS or reading.value.denominator > 1:
        return None
    if not reading.is_ordinal:
        return _by_cardinal(reading, labels)
    said = {word.token.text for word in words if word.kind is Kind.ORDINAL}
    return _unless_in_other_labels(int(reading.value) - 1, said, labels)


def _last(words: list[Word], labels: Sequence[Sequence[Phrase]]) -> int | None:
    said = [word for word in words if word.kind not in _HARMLESS]
    if len(said) > 1:
        return None
    return _unless_in_other_labels(len(labels) - 1, {said[0].token.text}, labels)


def _by_cardinal(reading: Reading, labels: Sequence[Sequence[Phrase]]) -> int | None:
    if reading.value == 1 and not reading.is_in_digits and Kind.FILLER in reading.around:
        return None  # "I want one"
    number = str(reading.value)
    if called := [index for index, phrases in enumerate(labels) if (number,) in phrases]:
        return called[0] if len(called) == 1 else None
    positions = {(str(position + 1),) for position in range(len(labels))}
    if any(positions.intersection(phrases) for phrases in labels):
        return None  # among 2, 4 and 6, "3" is no way to say 6
    return _unless_in_other_labels(int(reading.value) - 1, {number}, labels)


def _unless_in_other_labels(
    index: int, said: set[str], labels: Sequence[Sequence[Phrase]]
) -> int | None:
    """Beside Economy and First class, "first" could mean either."""
    holders = [i for i, phrases in enumerate(labels) if any(map(said.intersection, phrases))]
    return index if 0 <= index < len(labels) and (not holders or index in holders) else None

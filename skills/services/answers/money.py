"""An amount whose currency stands in place of the decimal mark: "12€50", "99块5"."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import regex

from skills.services.answers.lexicon import Lexicon, Phrase, merged
from skills.services.answers.things import Family, things_in
from skills.services.answers.tokens import Token, words_of
from skills.services.answers.words import word_table
from skills.services.text.scripts import joins_words

# Not the dinar, which has a thousand parts in some countries.
_IN_HUNDREDTHS = ("dollars", "euros", "pounds", "dirhams", "riyals", "yuan", "pesos")
_SIGN_OF_THE_NEXT = regex.compile(r"\s\p{Sc}\d")  # "2 €50" is two fifties


class Joint(NamedTuple):
    """Where the currency stands, and the tokens of what follows it."""

    currency: range
    fraction: range
    parts: int | None  # of the currency, if a word such as "cents" names them
    end: int


def find_joint(text: str, tokens: Sequence[Token], language: str | None) -> Joint | None:
    found = _lexicon(language).read(tokens)
    currency = next((each for each in found if each.meaning == 1), None)
    if currency is None or _SIGN_OF_THE_NEXT.search(text):
        return None
    place = range(currency.start, currency.end)
    for start, end, parts in found:
        if start > currency.end and parts and parts > 1:
            return Joint(place, range(currency.end, start), parts, end)
    return Joint(place, range(currency.end, len(tokens)), None, 0)


def as_fraction(count: Fraction, said: Sequence[Token], parts: int | None) -> Fraction | None:
    """What the number after the currency is worth: the 5 of "12€05", or of "99块5"."""
    if parts is None:
        before, first = said[0].text, said[1].text
        if count >= 10 or first.startswith(("0", "零")):
            parts = 100
        elif joins_words(before[-1]):
            parts = 10
    return count / parts if parts and count.denominator == 1 and 0 <= count < parts else None


@cache
def _lexicon(language: str | None) -> Lexicon[int]:
    return merged(language, _parts_in, 0)


def _parts_in(language: str) -> dict[Phrase, int]:
    """How many of each word make a whole: one "euro", a hundred "cents"."""
    currencies = things_in(language, (Family.CURRENCY,)).items()
    wholes = {phrase: 1 for phrase, thing in currencies if thing.name in _IN_HUNDREDTHS}
    subunits = word_table(language, "number").get("subunits", {}).items()
    return wholes | {words_of(word): int(parts) for parts, words in subunits for word in words}

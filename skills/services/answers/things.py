"""What a value counts or identifies: `things.toml`. "5 minutes" answers only one question."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from skills.services.answers.lexicon import Lexicon, Phrase, merged
from skills.services.answers.tokens import tokenise, words_of
from skills.services.answers.words import word_table


class Family(StrEnum):
    """The tables of `things.toml`."""

    COUNT = "counts"
    CURRENCY = "currencies"
    MEASURE = "measures"
    REFERENCE = "references"
    EVENT = "events"


class Thing(NamedTuple):
    family: Family
    name: str  # the same in every language


_MONEY = Thing(Family.CURRENCY, "money")
_ENDS = {Thing(Family.EVENT, "end"), Thing(Family.EVENT, "until")}
# "From Friday" answers "When do you arrive?", and "until Friday" "When do you leave?".
_ALIKE = [{"start", "arrival"}, {"start", "collection"}, {"until", "end"}, {"until", "departure"}]


@cache
def things_in(language: str, families: tuple[Family, ...] = tuple(Family)) -> dict[Phrase, Thing]:
    table = word_table(language, "things")
    return {
        words_of(spelling): Thing(family, name)
        for family in families
        for name, spellings in table.get(family, {}).items()
        for spelling in spellings
    }


def named_in(prompt: str, families: tuple[Family, ...], language: str | None) -> set[Thing]:
    if not families:
        return set()
    found = _lexicon(language, families).read(tokenise(prompt))
    return {each.meaning for each in found if each.meaning}


def is_asked_for(thing: Thing, named: set[Thing]) -> bool:
    """Whether a question that names these things may be answered with that one."""
    if thing in named or any({thing.name, each.name} in _ALIKE for each in named):
        return True
    currencies = {each for each in named if each.family is Family.CURRENCY}
    if currencies and thing.family is Family.CURRENCY:
        return thing == _MONEY or currencies == {_MONEY}
    # A bare "How long?" may want minutes or days, and the number would be stored without them.
    # A bare "Which day?" is not about the way back.
    return not named and thing.family is not Family.MEASURE and thing not in _ENDS


def names_other_event(text: str, prompt: str, language: str | None) -> bool:
    said, asked = (named_in(each, (Family.EVENT,), language) for each in (text, prompt))
    return bool(asked) and not all(is_asked_for(each, asked) for each in said)


def are_one(things: set[Thing]) -> bool:
    """Unlike those of "50 dollars per person"."""
    return len(things - {_MONEY}) <= 1


@cache
def _lexicon(language: str | None, families: tuple[Family, ...]) -> Lexicon[Thing | None]:
    return merged(language, lambda each: things_in(each, families), None)

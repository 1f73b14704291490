"""Sentences of harmless words that answer some questions and not others: `mentioning.toml`."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from skills.services.answers.choice import names_of
from skills.services.answers.dates.phrases import spellings
from skills.services.answers.lexicon import Found, Lexicon, Phrase, merged, table_language
from skills.services.answers.locale import Locale
from skills.services.answers.number import classify, find_number
from skills.services.answers.prompt import Prompt
from skills.services.answers.things import Family, is_asked_for, named_in
from skills.services.answers.tokens import Token, tokenise, words_of
from skills.services.answers.words import word_table
from skills.services.definition import Validation


class Says(StrEnum):
    """The lists of the table `[reply]`."""

    HAVING = "having"
    ENGAGED = "engaged"
    PRAISE = "praise"
    PEOPLE = "people"
    AGE = "age"
    GOODS = "goods"
    NOTHING = "nothing"


class Asks(StrEnum):
    """The lists of the table `[question]`."""

    FACT = "fact"
    WISH = "wish"
    FAULT = "fault"


_UNITS = (Family.COUNT, Family.CURRENCY, Family.MEASURE)
_THING_OF = {Says.PEOPLE: "people", Says.AGE: "years"}
_LONGEST_SMALL_WORD = 4


def only_mentions(validation: Validation, text: str, locale: Locale, prompt: str) -> bool:
    """Whether the text tells of something other than what the question asks for."""
    kind = validation.type
    if kind not in ("number", "choice", "date", "time"):
        return False
    tokens, language = tokenise(text), table_language(locale)
    found = [each for each in _replies(language).read(tokens) if each.meaning]
    if not found:
        return False
    # An option may itself be called "I have a voucher".
    names = tokenise("\n".join(name for each in validation.options for name in names_of(each)))
    said = {each.meaning for each in found} - {e.meaning for e in _replies(language).read(names)}
    question = tokenise(Prompt(prompt).question)
    asks = {each.meaning for each in _questions(language).search(question)}
    tells_a_fact = Says.HAVING in said and Asks.FACT not in asks
    if kind == "choice":
        is_praised = Says.PRAISE in said and Asks.FAULT in asks
        return is_praised or (tells_a_fact and Asks.WISH in asks and Asks.FAULT not in asks)
    if kind == "number":
        return _counts_something_else(found, tokens, tells_a_fact, locale, prompt)
    engaged = (tokens[each.start : each.end] for each in found if each.meaning is Says.ENGAGED)
    is_engaged = any(not _is_named(each, question) for each in engaged)
    return tells_a_fact or (is_engaged and Asks.FACT not in asks)


def _counts_something_else(
    found: list[Found[Says]], tokens: list[Token], tells_a_fact: bool, locale: Locale, prompt: str
) -> bool:
    """A number without a unit counts what the words that touch it say: "we are 4"."""
    language = table_language(locale)
    asked = named_in(prompt, _UNITS, language)
    is_money = bool(asked) and all(each.family is Family.CURRENCY for each in asked)
    if is_money and tells_a_fact:
        return True
    number = find_number(classify(tokens, locale))
    if not (asked and number):
        return False
    start, stop = number.indexes.start, number.indexes.stop
    rest = " ".join(token.text for token in tokens[stop:])
    if any(is_asked_for(unit, asked) for unit in named_in(rest, _UNITS, language)):
        return False
    touching = {
        each.meaning
        for each in found
        if each.end == start or each.start == stop
        if tokens[each.start].clause == tokens[start].clause
    }
    counted = {thing for says, thing in _THING_OF.items() if says in touching}
    is_other = bool(counted) and counted.isdisjoint(each.name for each in asked)
    return is_other or (is_money and Says.GOODS in touching)


def _is_named(engagement: Sequence[Token], question: Sequence[Token]) -> bool:
    """As "my flight is on Friday" is by "Flight date?"."""
    nouns = {token.text for token in engagement if len(token.text) > _LONGEST_SMALL_WORD}
    return any(token.text in nouns for token in question)


@cache
def _replies(language: str | None) -> Lexicon[Says]:
    def phrases(each: str) -> dict[Phrase, Says]:
        return {phrase: Says(name) for phrase, name in _listed(each, "reply").items()}

    return merged(language, phrases, Says.NOTHING)


@cache
def _questions(language: str | None) -> Lexicon[str]:
    return merged(language, lambda each: _listed(each, "question"), "")


@cache
def _listed(language: str, table: str) -> dict[Phrase, str]:
    """Each phrase of the table, and the name of its list."""
    return {
        words_of(spelling): name
        for name, shorthands in word_table(language, "mentioning").get(table, {}).items()
        for shorthand in shorthands
        for spelling in spellings(shorthand)
    }

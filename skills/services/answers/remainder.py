"""What is left of a message once a reader has taken its value.

A value counts only if every other word is known to change nothing. Negations, questions and doubts
are listed only to outweigh the harmless words inside them, and to judge text that is no reply.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from skills.services.answers.lexicon import (
    Common,
    Lexicon,
    Phrase,
    common_words,
    merged,
    phrases_of,
    stem,
)
from skills.services.answers.prompt import Prompt
from skills.services.answers.roles import ACCOUNTED_FOR, Role, Said, stands_in_passing
from skills.services.answers.things import Family, Thing, are_one, is_asked_for, named_in, things_in
from skills.services.answers.tokens import Token, is_question, tokenise
from skills.services.answers.words import known_languages, word_table

_PLACE_OF_VALUE = "\ufffc"
_NUMBER_SIGN = regex.compile(r"(?ri)\bn(?:o\.|[º°]\.?)[ :#]{0,3}$")


class Topic(NamedTuple):
    """Which words may stand beside one type of value."""

    tables: tuple[str, ...]  # of `remainder.toml`
    families: tuple[Family, ...] = ()
    # The question's own words may be repeated: "14 lamps" answers "How many lamps?".
    echoes: bool = False
    # The value's shape says what it is, so in text that is no reply any word may touch it.
    is_evident: bool = False


YES_NO = Topic(("yes_no",))
PART_OF_CHOICE = Topic(("value", "plans", "choice"), echoes=True)
CHOICE = Topic((*PART_OF_CHOICE.tables, "whole_choice"), echoes=True)
NUMBER = Topic(
    ("value", "plans", "number"), (Family.COUNT, Family.CURRENCY, Family.MEASURE), echoes=True
)
WHEN = Topic(("value", "plans", "when"), (Family.EVENT,), echoes=True)
EMAIL = Topic(("value", "contact", "email"), is_evident=True)
PHONE = Topic(("value", "contact", "phone"))
PATTERN = Topic(("value", "pattern"), (Family.REFERENCE,), echoes=True, is_evident=True)


Meaning = Common | Thing

_ROLES = {
    Common.PROPOSAL: Role.PROPOSAL,
    Common.ASIDE: Role.ASIDE,
    Common.NEGATION: Role.NEGATION,
    Common.QUESTION: Role.QUESTION,
    Common.DOUBT: Role.DOUBT,
}


class Remainder:
    def __init__(
        self,
        topic: Topic,
        language: str | None,
        prompt: Prompt,
        *,
        harmless: Iterable[str] = (),
        never_echoed: Iterable[str] = (),
    ) -> None:
        self._topic, self._prompt = topic, prompt
        self._words = lexicon(topic, language)
        self._named = named_in(prompt.text, topic.families, language)
        echoes = set(_own_words(prompt, self._words) if topic.echoes else ())
        self._harmless = echoes.difference(map(stem, never_echoed)).union(map(stem, harmless))

    def allows(self, text: str, tokens: Sequence[Token], taken: Collection[int]) -> bool:
        """Whether the tokens at these indexes are all that the text has to say."""
        said = self.read(tokens, taken)
        if not self._prompt.was_asked:
            return stands_in_passing(said, self._topic.is_evident)
        said = _without_what_it_is_for(said)
        things = {each.thing for each in said if each.thing}
        roles = {each.role for each in said}
        is_asking = is_question(text) and not _proposes(said)
        is_known = roles <= ACCOUNTED_FOR and not self._mixes_languages(tokens, taken)
        return is_known and are_one(things) and not is_asking

    def allows_spans(self, text: str, spans: Iterable[tuple[int, int]]) -> bool:
        """The same for a value that is found among characters."""
        pieces, position = [], 0
        for start, end in spans:
            is_number = text[start:end].lstrip("+#")[:1].isdecimal() or text[end - 1].isdecimal()
            before = text[position:start]
            pieces.append(without_number_sign(before) if is_number else before)
            position = end
        pieces.append(text[position:])
        rest = f" {_PLACE_OF_VALUE} ".join(each.replace(_PLACE_OF_VALUE, " ") for each in pieces)
        tokens = tokenise(rest)
        taken = {index for index, token in enumerate(tokens) if token.text == _PLACE_OF_VALUE}
        return self.allows(rest, tokens, taken)

    def is_silent(self, tokens: Sequence[Token]) -> bool:
        """Whether they could stand before a value, and say nothing of their own."""
        said = self.read([*tokens, *tokens[-1:]], {len(tokens)})
        return all(each.role in ACCOUNTED_FOR for each in said)

    def read(self, tokens: Sequence[Token], taken: Collection[int]) -> list[Said]:
        masked = [
            token._replace(text=_PLACE_OF_VALUE) if index in taken else token
            for index, token in enumerate(tokens)
        ]
        end_of_leads = max(taken, default=0) if self._prompt.was_asked else len(tokens)
        said: list[Said] = []
        clause_with_subject = None
        for start, _, meaning in self._words.read(masked):
            token = tokens[start]
            if start in taken:
                said.append(Said(Role.VALUE, token.clause))
            elif isinstance(meaning, Thing):
                role = Role.THING if is_asked_for(meaning, self._named) else Role.OTHER_THING
                said.append(Said(role, token.clause, meaning))
            elif meaning is Common.VERB and clause_with_subject != token.clause:
                said.append(Said(Role.QUESTION, token.clause))  # "is the exchange good"
            elif meaning is None or (meaning is Common.LEAD and start > end_of_leads):
                role = Role.HARMLESS if stem(token.text) in self._harmless else Role.UNKNOWN
                said.append(Said(role, token.clause))
            else:
                said.append(Said(_ROLES.get(meaning, Role.HARMLESS), token.clause))
            if meaning is not Common.COURTESY:
                clause_with_subject = token.clause
        return said

    def _mixes_languages(self, tokens: Sequence[Token], taken: Collection[int]) -> bool:
        """The "son" of "my son is 5" is harmless only among other Spanish words."""
        rest = [each for at, each in enumerate(tokens) if at not in taken and each.text.isascii()]
        if len(rest) < 2 or not self._topic.echoes:
            return False
        speakers: dict[int, set[str]] = {}
        for start, end, _ in self._words.read(rest):
            phrase, clause = tuple(token.text for token in rest[start:end]), rest[start].clause
            if languages := _grammar_words(self._topic).get(phrase):
                speakers[clause] = speakers.get(clause, languages) & languages
        return not all(speakers.values())


def without_number_sign(before: str) -> str:
    """The text before a number, whose closing "No." denies nothing."""
    return _NUMBER_SIGN.sub("", before)


def _proposes(said: Sequence[Said]) -> bool:
    """Whether the value's own clause offers it, as "how about Friday?" does."""
    clauses = {each.clause for each in said if each.role is Role.VALUE}
    return any(each.role is Role.PROPOSAL and each.clause in clauses for each in said)


def _without_what_it_is_for(said: list[Said]) -> list[Said]:
    """In "a room for 3 nights", only the word after the number says what it counts."""
    for index, (value, following) in enumerate(pairwise(said)):
        if value.role is Role.VALUE and following.thing and following.clause == value.clause:
            before = (e for e in said[:index] if not (e.thing and e.thing.family is Family.COUNT))
            return [*before, *said[index:]]
    return said


def _own_words(prompt: Prompt, words: Lexicon[Meaning]) -> list[str]:
    """What the question is about. Nothing if it denies any of it."""
    tokens = tokenise(prompt.question)
    found = words.read(tokens)
    if any(each.meaning is Common.NEGATION for each in found):
        return []
    unknown = (tokens[each.start] for each in found if each.meaning is None)
    return [stem(token.text) for token in unknown if token.text.isalpha()]


@cache
def _grammar_words(topic: Topic) -> dict[Phrase, set[str]]:
    """Those that build a sentence, unlike a borrowed "ok", and the languages that have each."""
    return {
        phrase: {each for each in known_languages() if phrase in vocabulary(topic, each)}
        for language in known_languages()
        for phrase, kind in common_words(language).items()
        if kind in (Common.FILLER, Common.VERB)
    }


@cache
def lexicon(topic: Topic, language: str | None) -> Lexicon[Meaning]:
    return merged(language, lambda each: vocabulary(topic, each), Common.DOUBT)


@cache
def vocabulary(topic: Topic, language: str) -> dict[Phrase, Meaning]:
    """A topic's words win over common ones, and those over the names of things."""
    meanings: dict[Phrase, Meaning] = {**things_in(language, topic.families)}
    meanings |= common_words(language)
    tables = word_table(language, "remainder")
    for name in topic.tables:
        meanings |= phrases_of(tables.get(name, {}), Common)
    return meanings

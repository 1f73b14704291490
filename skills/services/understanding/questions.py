"""What a question's key, label, cues and prompt say about the values that belong to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import regex

from skills.services.answers.prompt import Prompt
from skills.services.answers.sentences.roles import asked_roles, settled
from skills.services.answers.sentences.tags import PLACE_ROLES, TIME_ROLES, Tag, Tags
from skills.services.answers.sentences.text import Text
from skills.services.answers.things import Family, Thing
from skills.services.understanding.reading import Slot

PEOPLE = Thing(Family.COUNT, "people")
_PLACEHOLDER = regex.compile(r"\{\{[^{}]*+\}\}")
_KEY_BREAK = regex.compile(r"[_.]|(?<=\p{Ll})(?=\p{Lu})")
_LONGEST_PROMPT = 300
_CALLED = {"date": Tag.DATE, "time": Tag.TIME, "email": Tag.EMAIL, "phone": Tag.PHONE}


@dataclass(frozen=True)
class Wording:
    names: tuple[frozenset[str], ...]  # the terms of the key, of the label and of each cue
    terms: frozenset[str]  # of the prompt
    characters: frozenset[str]  # of the prompt, in a script without spaces
    roles: Tags
    tags: Tags  # of the key, the label and the cues
    things: frozenset[Thing]  # that it counts or measures
    references: frozenset[str]  # that it identifies
    is_in_past_tense: bool


@dataclass(frozen=True)
class Question:
    slot: Slot
    is_open: bool
    wording: Wording

    @classmethod
    def of(cls, slot: Slot, open_id: str | None, language: str) -> "Question":
        wording = _wording(slot.key, (slot.label, *slot.cues), slot.prompt, language)
        return cls(slot, slot.id == open_id, wording)

    @property
    def id(self) -> str:
        return self.slot.id

    @property
    def type(self) -> str:
        return self.slot.validation.type

    @property
    def is_answered(self) -> bool:
        return self.slot.value is not None and not self.is_open

    @property
    def is_about_the_past(self) -> bool:
        return self.wording.is_in_past_tense or self.slot.validation.prefer == "past"

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*self.wording.names)

    @property
    def words(self) -> frozenset[str]:
        return self.names | self.wording.terms | self.wording.characters

    @property
    def called(self) -> Tags:
        """The tags of nouns that stand for it in any language: "date", "city"."""
        if self.type == "name":
            return self.wording.roles & PLACE_ROLES
        if self.type in _CALLED:
            return frozenset({_CALLED[self.type]})
        is_size = self.type == "number" and not self.measures(Family.MEASURE)
        own = self.wording.tags & {Tag.DATE, Tag.TIME}
        return frozenset({Tag.NUMBER}) if is_size else own

    @cached_property
    def has_numbered_options(self) -> bool:
        """As "2 guests" and "3:00 PM" are."""
        options = self.slot.validation.options
        labels = (
            "".join(each.label.values()) if each.label else str(each.value) for each in options
        )
        return all(any(map(str.isdecimal, label)) for label in labels)

    def measures(self, family: Family) -> bool:
        return any(thing.family is family for thing in self.wording.things)

    def is_restated(self, value: Any) -> bool:
        is_part = isinstance(value, list) and value != self.slot.value
        return self.is_answered and self.holds(value) and not is_part

    def holds(self, value: Any) -> bool:
        """Whether that is its present answer."""
        present = self.slot.value
        if isinstance(present, str) and isinstance(value, str):
            return present.casefold() == value.casefold()
        if isinstance(present, list):
            return all(each in present for each in (value if isinstance(value, list) else [value]))
        return value is not None and bool(present == value)


@lru_cache(maxsize=2048)
def _wording(key: str, labels: Sequence[str], prompt: str, language: str) -> Wording:
    names = [Text(_KEY_BREAK.sub(" ", key), "en"), *(Text(each, language) for each in labels)]
    # A digit says nothing, but keeps the "to" of "travel to {{city}}" from ending the question.
    asking = Text(Prompt(_PLACEHOLDER.sub("0", prompt)).question[-_LONGEST_PROMPT:], language)
    tags = frozenset(tag for name in names for word in name.words for tag in word.tags)
    roles = settled(
        tags & (PLACE_ROLES | TIME_ROLES | {Tag.PERSON, Tag.THEIRS}), asked_roles(asking)
    )
    things = {word.thing for text in (*names, asking) for word in text.words if word.thing}
    if Tag.TICKET in tags or asking.has(range(len(asking)), Tag.TICKET):
        things.add(PEOPLE)
    return Wording(
        names=tuple(filter(None, (frozenset(name.terms(range(len(name)))) for name in names))),
        terms=frozenset(asking.terms(range(len(asking)))),
        characters=frozenset(word.text for word in asking.words if word.is_unspaced),
        roles=roles,
        tags=tags,
        things=frozenset(thing for thing in things if thing.family is not Family.REFERENCE),
        references=frozenset(thing.name for thing in things if thing.family is Family.REFERENCE),
        is_in_past_tense=asking.has(range(len(asking)), Tag.PAST),
    )

"""A message beside the questions that it is read against, and the values that it mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from skills.services.answers import Locale, read_answer
from skills.services.answers.sentences.clauses import Clause, Mood, clauses_of
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.sentences.whole_name import keep_whole_name
from skills.services.answers.tokens import words_of
from skills.services.understanding.questions import Question
from skills.services.understanding.reading import Slot

_SIGNS_OF_CHANGE = (Tag.CHANGE, Tag.REPAIR, Tag.NO, Tag.WRONG, Tag.OTHER)


class Weight(IntEnum):
    """How strongly a value's neighbours point to a question. They add up."""

    UNIT = 8  # "2 rooms"
    NAME = 6  # "rooms: 2"
    ROLE = 4  # "from Lyon"
    OPEN = 3  # it is the question that was asked
    PROMPT = 2  # a word that the question uses too


@dataclass(eq=False)
class Mention:
    """Words that could be a value."""

    kind: str  # a type of answer
    span: range
    # For each question that it could answer. None where the question would not accept it.
    values: dict[str, Any]
    # What the words themselves say of which question they are for.
    evidence: dict[str, float] = field(default_factory=dict)

    @property
    def is_evident(self) -> bool:
        """Whether its shape says what it is, so that a story or a question may give it too."""
        return self.kind in ("text", "email", "phone")


class Message:
    def __init__(
        self, typed: str, slots: Sequence[Slot], open_id: str | None, locale: Locale
    ) -> None:
        self.locale = locale
        self.text = Text(typed, locale.language)
        self.questions = {slot.id: Question.of(slot, open_id, locale.language) for slot in slots}
        self.open = self.questions.get(open_id) if open_id else None
        if self.open and self.open.type == "name":
            keep_whole_name(self.text, self.open.wording.roles)
        self.clauses = clauses_of(self.text)
        self.is_opening = open_id is None
        self.mentions: list[Mention] = []
        self.taken: set[int] = set()  # the words of the mentions
        self._clause_at = {index: clause for clause in self.clauses for index in clause.span}
        self._asked = {term for each in self.questions.values() for term in each.words}
        named = (str(each.slot.value) for each in self.of_type("name") if each.is_answered)
        self._answers = {word for name in named for word in words_of(name)}
        self.signals_change = self.says(*_SIGNS_OF_CHANGE)

    def of_type(self, *types: str) -> list[Question]:
        return [question for question in self.questions.values() if question.type in types]

    def read(self, questions: Iterable[Question], typed: str) -> dict[str, Any]:
        """What each question makes of these words alone."""
        return {
            each.id: read_answer(each.slot.validation, typed, self.locale) for each in questions
        }

    def add(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            self.mentions.append(mention)
            self.taken.update(mention.span)
            self._join_clauses(mention.span)
        self.mentions.sort(key=lambda mention: mention.span.start)

    def _join_clauses(self, span: range) -> None:
        """The punctuation inside a value ends no clause: "ann@example.com is not mine"."""
        parts = list(dict.fromkeys(self._clause_at[index] for index in span))
        if len(parts) > 1:
            moods = (each.mood for each in parts if each.mood is not Mood.STATEMENT)
            whole = range(parts[0].span.start, parts[-1].span.stop)
            self._clause_at |= dict.fromkeys(whole, Clause(whole, next(moods, Mood.STATEMENT)))
            self.clauses = list(dict.fromkeys(self._clause_at.values()))

    def holders(self, mention: Mention) -> list[str]:
        """The questions whose present answer it is."""
        return [key for key, value in mention.values.items() if self.questions[key].holds(value)]

    def says(self, *tags: Tag) -> bool:
        return self.text.has(range(len(self.text)), *tags)

    def is_free(self, span: range) -> bool:
        return bool(span) and self.taken.isdisjoint(span)

    def clause_at(self, index: int) -> Clause:
        return self._clause_at[index]

    def is_strange(self, index: int) -> bool:
        """Whether the word is in no table, no question and no value."""
        word = self.text[index]
        is_explained = index in self.taken or word.text in self._answers or self.is_echo(index)
        return word.is_unknown and not is_explained

    def is_echo(self, index: int) -> bool:
        """Whether a question uses the word too."""
        return not self._asked.isdisjoint(self.text.terms([index]) or [self.text[index].text])

    def is_plain(self, clause: Clause) -> bool:
        """Whether nothing in it is about something else."""
        return not any(self.is_strange(i) and not self.text[i].is_capitalised for i in clause.span)

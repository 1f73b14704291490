"""A message's clauses, and whether each one states, asks or tells a story."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.tokens import is_question

_PRELUDE = (Tag.YES, Tag.NO, Tag.COURTESY, Tag.CONJUNCTION, Tag.REPAIR)


class Mood(Enum):
    STATEMENT = auto()
    REQUEST = auto()  # "can you make it 3?"
    TENTATIVE = auto()  # a statement with a question mark: "Friday?"
    AVAILABILITY = auto()  # "do you have a table for 3?"
    CHECK = auto()  # "is it for Friday?"
    QUESTION = auto()
    CONDITION = auto()
    STORY = auto()


ASKS = (Mood.REQUEST, Mood.TENTATIVE, Mood.AVAILABILITY, Mood.CHECK, Mood.QUESTION)


@dataclass(frozen=True)
class Clause:
    span: range
    mood: Mood


def clauses_of(text: Text) -> list[Clause]:
    clauses: list[Clause] = []
    for span in _spans(text):
        before = clauses[-1] if clauses else None
        if before and text[before.span.start].sentence != text[span.start].sentence:
            before = None
        clauses.append(Clause(span, _mood(text, span, before)))
    return clauses


def _spans(text: Text) -> list[range]:
    starts = [0]
    is_first = True  # but for a yes, a no or a greeting
    for index in range(1, len(text)):
        is_first = is_first and text[index - 1].has(*_PRELUDE)
        if text[index].pause != text[index - 1].pause or _opens_a_clause(text, index, is_first):
            starts.append(index)
            is_first = True
    return [range(start, stop) for start, stop in pairwise([*starts, len(text)]) if start < stop]


def _opens_a_clause(text: Text, index: int, is_first: bool) -> bool:
    word, before = text[index], text[index - 1]
    if word.phrase.start != index:
        return False
    if word.has(Tag.CONJUNCTION):
        is_in_number = before.has(Tag.NUMBER_WORD) and text[index + 1].has(Tag.NUMBER_WORD)
        is_adverb = word.has(Tag.ADDITION) and before.has(Tag.SUBJECT, Tag.REQUEST)  # "I'd also"
        return not is_in_number and not is_adverb
    if word.has(Tag.SUBJECT) and before.has(Tag.YES) and is_first:
        return True
    if before.has(Tag.SUBJECT) and word.has(Tag.QUESTION) and not before.has(Tag.DETERMINER):
        return False  # "I want to know"
    # Chinese asks in the middle of a clause or at its end.
    if before.has(Tag.CONJUNCTION, Tag.REQUEST) or (word.is_unspaced and not is_first):
        return False
    asks = _asks(text, index, is_first) is not None and not before.has(Tag.PREPOSITION)
    return asks or word.has(Tag.CONDITION)


def _asks(text: Text, index: int, is_first: bool) -> Mood | None:
    """The mood that the phrase at this word opens."""
    word = text[index]
    if word.has(Tag.REQUEST):
        return Mood.REQUEST
    if word.has(Tag.AVAILABILITY):
        return Mood.AVAILABILITY
    if word.has(Tag.CHECK):
        return Mood.CHECK
    # "That's what I wanted" asks nothing.
    is_relative = len(word.phrase) == 1 and text[index + 1].has(Tag.SUBJECT) and not is_first
    # Nor does "yes is fine", unlike "is the room free".
    is_inverted = not word.has(Tag.COPULA) or text[index + 1].has(Tag.ARTICLE, Tag.DETERMINER)
    opens = word.has(Tag.QUESTION_START) and is_first and is_inverted
    return Mood.QUESTION if opens or (word.has(Tag.QUESTION) and not is_relative) else None


def _mood(text: Text, span: range, before: Clause | None) -> Mood:
    first = next((index for index in span if not text[index].has(*_PRELUDE)), span.start)
    opened = (_asks(text, index, index <= first) for index in span)
    if mood := next(filter(None, opened), None):
        return mood
    is_also_asked = text[span.start].has(Tag.AND) and text[span.start + 1].has(Tag.CONDITION)
    if before and before.mood is Mood.QUESTION and is_also_asked:
        return Mood.QUESTION  # "tell me when it opens and if it is free"
    if text.has(span, Tag.CONDITION):
        return Mood.CONDITION
    marks = text.typed[text[span.stop - 1].end : text[span.stop].start or None]
    is_marked = is_question(marks.replace("¿", ""))
    if text.has(span, Tag.CHANGE) and not text.has(span, Tag.QUESTION_MARK):
        return Mood.REQUEST if is_marked else Mood.STATEMENT
    if text.has(span, Tag.QUESTION_MARK):
        return Mood.QUESTION
    goes_on = text[span.start].has(Tag.AND) and not text.has(
        span, Tag.SUBJECT, Tag.WISH, Tag.COPULA
    )
    if before and before.mood is not Mood.STATEMENT and goes_on:
        return before.mood
    if is_marked:
        return before.mood if before and before.mood in ASKS else Mood.TENTATIVE
    is_story = any(
        text[index].has(Tag.PAST, Tag.THIRD_PERSON, Tag.REMARK, Tag.DOUBT)
        and not text[index].is_capitalised
        for index in span
    )
    return Mood.STORY if is_story else Mood.STATEMENT

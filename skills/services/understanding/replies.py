"""The rest of a reply: its side question, and its yes or no."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Any

from skills.services.answers import read_answer
from skills.services.answers.sentences.clauses import ASKS, Clause, Mood
from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.answers.sentences.text import Text
from skills.services.understanding.message import Message
from skills.services.understanding.questions import Question

_TAKES_BACK = (Tag.HEDGE, Tag.NO, Tag.WRONG, Tag.CHANGE, Tag.REPAIR, Tag.DOUBT)
_PROPOSALS = (Mood.REQUEST, Mood.TENTATIVE)


def side_question(message: Message, used: Collection[int]) -> list[Clause]:
    """The clauses that ask something, and give none of the values that were `used`."""

    def is_aside(clause: Clause) -> bool:
        if clause.mood not in ASKS or any(index in used for index in clause.span):
            return False
        is_empty = all(message.text[index].tags & (GRAMMAR | {Tag.WISH}) for index in clause.span)
        is_empty = is_empty and not message.text.has(clause.span, Tag.QUESTION)
        is_change = message.text.has(clause.span, Tag.CHANGE)
        return clause.mood not in _PROPOSALS or not (is_empty or is_change)

    return list(filter(is_aside, message.clauses))


def as_typed(message: Message, clauses: Sequence[Clause]) -> str:
    text, first = message.text, clauses[0].span
    start = text[next((i for i in first if not text[i].has(Tag.CONJUNCTION)), first.start)].start
    start -= text.typed[:start].endswith("¿")
    return text.typed[start : text[clauses[-1].span.stop].start or None].strip(" ,،\n")


def answer_in_rest(
    message: Message, question: Question, used: Collection[int], aside: Sequence[Clause]
) -> Any:
    """What the open question's own reader makes of the clauses that are left."""
    text, kept = message.text, []
    for clause in (each for each in message.clauses if each not in aside):
        rest = [index for index in clause.span if index not in used]
        if question.type == "yes_no" and clause.mood in ASKS:
            return None
        if len(rest) == len(clause.span):
            if not all(text[i].has(Tag.CONJUNCTION) and not text[i].has(Tag.HEDGE) for i in rest):
                kept.append(text.cut(clause.span))
        elif question.type == "yes_no":
            if text.has(rest, Tag.HEDGE, Tag.NEGATION) or not message.is_plain(clause):
                return None
            opening = list(takewhile(lambda index: text[index].has(Tag.YES, Tag.NO), clause.span))
            kept += [text.cut(range(opening[0], opening[-1] + 1))] if opening else []
    if not kept or not (used or aside):
        return None
    slot = question.slot
    return read_answer(slot.validation, ", ".join(kept), message.locale, slot.prompt)


def is_hedged(message: Message, answer: bool, aside: Sequence[Clause]) -> bool:
    """Whether the side question holds the answer back: "Yes. Wait, is it free?"."""
    # "Yes. Is it for Friday?", when it is not. After a no, any other value may be a wish.
    doubting = [each for each in aside if each.mood is not Mood.QUESTION or not answer]
    is_mistaken = any(
        message.clause_at(mention.span.start) in doubting and not message.holders(mention)
        for mention in message.mentions
        if any(message.questions[key].is_answered for key in mention.values)
    )
    takes_back = (_takes_back(message.text, each, index) for each in aside for index in each.span)
    return is_mistaken or (answer and (any(takes_back) or _is_a_filler(message.text, aside)))


def _is_a_filler(text: Text, aside: Sequence[Clause]) -> bool:
    """An "ok" that runs into a question is no consent: "ok so who is Maria"."""
    if not aside or text[0].sentence != text[aside[0].span.start].sentence:
        return False
    lead = text.words[: aside[0].span.start]
    return all(word.has(Tag.FILLER, Tag.CONJUNCTION, Tag.COURTESY) for word in lead)


def _takes_back(text: Text, clause: Clause, index: int) -> bool:
    """Unlike "wait" in "is there a wait?", or "other" in "what other cards do you take?"."""
    if text[index].has(Tag.OTHER):
        is_of_answer = text[index + 1].has(Tag.DATE, Tag.TIME, Tag.PRONOUN_ONE)
        return is_of_answer or clause.mood is not Mood.QUESTION
    is_noun = (
        text.beside(index, -1).has(Tag.ARTICLE, Tag.DETERMINER) and len(text[index].phrase) == 1
    )
    return text[index].has(*_TAKES_BACK) and not (is_noun and text[index].has(Tag.HEDGE))


def declines(message: Message) -> bool:
    """A no, and then only more of the same: "No, I don't want to buy them yet"."""
    text = message.text
    first = next((i for i in range(len(text)) if not text[i].has(Tag.COURTESY, Tag.REPAIR)), 0)
    following = text.beside(text[first].phrase.stop - 1, 1)
    is_no = text[first].has(Tag.NO) and (
        not following.text or following.has(Tag.SUBJECT, Tag.COURTESY, Tag.NEGATION, Tag.COPULA)
    )
    if not is_no or any(mention.values for mention in message.mentions):
        return False
    return all(_only_refuses(message, clause) for clause in message.clauses)


def _only_refuses(message: Message, clause: Clause) -> bool:
    text = message.text
    if clause.mood is not Mood.STATEMENT or text.has(clause.span, Tag.HEDGE):
        return False
    negations = {text[index].phrase for index in clause.span if text[index].has(Tag.NEGATION)}
    if negations:
        return len(negations) == 1
    if not message.is_free(clause.span):
        return False  # "no, 3pm"
    return message.is_plain(clause) and not text.has(
        clause.span, Tag.WISH, Tag.YES, Tag.RELATION, Tag.FAMILY
    )

"""The options of a choice, named in passing."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from skills.services.answers import names_of
from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.understanding.message import Mention, Message
from skills.services.understanding.questions import Question

Bearers = dict[tuple[str, ...], list[Any]]  # the values of the options that have each name

_LONGEST_NAME = 12  # words


def add_options(message: Message) -> None:
    """An option may be a date or a time too, and then its words fit both questions."""
    found: dict[range, dict[str, Any]] = defaultdict(dict)
    for question in message.of_type("choice"):
        for span, value in _named(message, question):
            found[span][question.id] = value
        for mention in message.mentions if question.has_numbered_options else ():
            if mention.kind in ("date", "time"):
                value = message.read([question], message.text.cut(mention.span))[question.id]
                mention.values |= {} if value is None else {question.id: value}
    for span in sorted(found, key=len, reverse=True):
        held = [each for each in message.mentions if not set(span).isdisjoint(each.span)]
        if [each.span for each in held] == [span]:
            held[0].values |= found[span]
        elif all(len(each.span) < len(span) and each.kind != "choice" for each in held):
            message.mentions = [each for each in message.mentions if each not in held]
            message.add([Mention("choice", span, found[span])])


def _named(message: Message, question: Question) -> Iterator[tuple[range, Any]]:
    """The longest name at each word. Its value is None if several options bear it."""
    stems = [message.text.singular(word.text) for word in message.text.words]
    whole, parts = _names(message, question, set(stems))
    free_from = 0
    for start in range(len(stems)):
        stop = start
        while stop < len(stems) and tuple(stems[start : stop + 1]) in parts:
            stop += 1
        for span in (range(start, end) for end in range(stop, start, -1) if start >= free_from):
            name = tuple(stems[start : span.stop])
            if _is_meant(message, question, span, name in whole):
                bearers = whole.get(name, parts[name])
                yield span, bearers[0] if len(bearers) == 1 else None
                free_from = span.stop


def _names(message: Message, question: Question, typed: set[str]) -> tuple[Bearers, Bearers]:
    """By whole names, and by each part of one: "mugs", "four mugs"."""
    whole: Bearers = defaultdict(list)
    parts: Bearers = defaultdict(list)
    for option in question.slot.validation.options:
        names = {tuple(message.text.stems_of(name)[:_LONGEST_NAME]) for name in names_of(option)}
        names = {name for name in names if not typed.isdisjoint(name)}
        pieces = {name[i:j] for name in names for j in range(len(name) + 1) for i in range(j)}
        for name in names:
            whole[name].append(option.stored)
        for piece in pieces:
            parts[piece].append(option.stored)
    return whole, parts


def _is_meant(message: Message, question: Question, span: range, is_whole: bool) -> bool:
    """Unlike Morning in "good morning", or the Free of "sugar-free"."""
    text = message.text
    words = [text[index] for index in span]
    if text[span.stop].glued or (words[0].glued and not text[span.start - 1].text.endswith("'")):
        return False
    is_in_phrase = words[0].phrase.start < span.start or words[-1].phrase.stop > span.stop
    if is_in_phrase and text.has(span, Tag.COURTESY, Tag.REPAIR, Tag.QUESTION):
        return False
    is_number = all(word.is_number for word in words)
    if is_number and (question.has_numbered_options or not is_whole):
        return False  # left to the numbers
    if not is_whole:
        return _is_telling_part(message, question, span)
    if all(word.has(*GRAMMAR, Tag.OTHER, Tag.NEGATION) for word in words):
        return False
    is_letter = len(words) == 1 and len(words[0].text) == 1 and not words[0].is_unspaced
    is_named = not question.names.isdisjoint(text.terms(range(span.start - 3, span.start)))
    return not is_letter or is_named or message.signals_change or question.is_open


def _is_telling_part(message: Message, question: Question, span: range) -> bool:
    """As "mugs" is of "Set of four mugs", though not the "blue" of "the blue sky"."""
    text = message.text
    if not text.terms(span) - question.names:
        return False
    rest = [index for index in message.clause_at(span.start).span if index not in span]
    is_all = all(text[index].has(*GRAMMAR, Tag.CHANGE) for index in rest)
    is_rare = any(text[index].is_unknown or text[index].has(Tag.DAY) for index in span)
    if not (is_rare or (is_all and text.has(span, Tag.PLAIN, Tag.NAME_PART))):
        return False
    describes = text.beside(span.stop - 1, 1).text and message.is_strange(span.stop)
    return text[span.start].is_unspaced or not describes

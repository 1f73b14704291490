"""Values that their shape gives away: addresses, phone numbers and the author's patterns."""

from collections.abc import Iterator

import phonenumbers
import regex

from skills.services.answers import whole_spans
from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.answers.things import Family
from skills.services.text import patterns
from skills.services.text.normalising import fold_digits
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import Question

_ADDRESS = regex.compile(r"[^\s@,;:<>()\p{Han}،。]++@[^\s,;<>()\p{Han}،。]++")
_MOST_TRIES = 20
_ORDINARY_TEXT = "just some words"  # a pattern that takes this tells no value from the rest
_FEWEST_DIGITS_IN_A_CODE, _MOST_DIGITS_IN_A_COUNT = 4, 5


def find_emails(message: Message) -> Iterator[Mention]:
    for found in _ADDRESS.finditer(message.text.typed):
        values = message.read(message.of_type("email"), found[0].rstrip("?؟"))
        if span := message.text.covering(*found.span()):
            yield Mention("email", span, values)


def find_patterns(message: Message) -> list[Mention]:
    """Those that can be nothing else. A few digits may be a day or a count too."""
    mentions: dict[range, Mention] = {}
    for question, span, typed in _matches(message):
        is_named = bool(_reference(message, span) & question.wording.references)
        is_short = typed.isdecimal() and len(typed) <= _MOST_DIGITS_IN_A_COUNT
        if message.is_free(span) and (is_named or not is_short):
            mention = mentions.setdefault(span, Mention("text", span, {}))
            mention.values |= message.read([question], typed)
            mention.evidence[question.id] = Weight.UNIT * is_named
    return list(mentions.values())


def add_short_patterns(message: Message) -> None:
    """A bare number fits the questions whose pattern it matches, beside those that count."""
    numbers = {each.span: each for each in message.mentions if each.kind == "number"}
    for question, span, typed in _matches(message):
        is_likely = question.is_open or len(typed) >= _FEWEST_DIGITS_IN_A_CODE
        if span in numbers and typed.isdecimal() and is_likely:
            numbers[span].values |= message.read([question], typed)


def _matches(message: Message) -> Iterator[tuple[Question, range, str]]:
    typed = fold_digits(message.text.typed)
    for question in message.of_type("text"):
        pattern = question.slot.validation.regex or ""
        if patterns.matches_whole(pattern, _ORDINARY_TEXT):
            continue
        for start, end in whole_spans(pattern, typed):
            span = message.text.covering(start, end)
            if _is_a_code(message, span) and not _is_something_else(message, span, question):
                yield question, span, typed[start:end]


def _is_a_code(message: Message, span: range) -> bool:
    """A loose pattern matches ordinary words too."""
    words = [message.text[index] for index in span]
    apart = (
        message.text[i] for i in span if not (message.text[i].glued or message.text[i + 1].glued)
    )
    if any(word.typed.islower() and word.has(*GRAMMAR, Tag.CHANGE, Tag.WISH) for word in apart):
        return False
    is_in_capitals = all(word.is_unknown and word.typed.isupper() for word in words)
    has_digits = any(word.is_numeral for word in words)
    return has_digits or (bool(words) and is_in_capitals and not message.text.typed.isupper())


def find_phones(message: Message) -> Iterator[Mention]:
    questions = message.of_type("phone")
    if not questions:
        return
    typed = fold_digits(message.text.typed)
    leniency = phonenumbers.Leniency.POSSIBLE
    codes = {each.span: each for each in message.mentions if each.kind == "text"}
    for found in phonenumbers.PhoneNumberMatcher(
        typed, message.locale.region, leniency, _MOST_TRIES
    ):
        span, values = (
            message.text.covering(found.start, found.end),
            message.read(questions, found.raw_string),
        )
        if not any(values.values()) or _reference(message, span) - {"phone"}:
            continue
        if span in codes:
            codes[span].values |= values
        elif message.is_free(span):
            yield Mention("phone", span, values)


def _is_something_else(message: Message, span: range, question: Question) -> bool:
    """As "invoice 12345678" is to an order number, and "12345 dollars" to a postcode."""
    named, asked = _reference(message, span), question.wording.references
    unit = message.text.beside(span.stop - 1, 1).thing or message.text.beside(span.start, -1).thing
    is_amount = unit is not None and unit.family is Family.CURRENCY and unit.name != "money"
    return is_amount or bool(named and asked and not named & asked)


def _reference(message: Message, span: range) -> set[str]:
    """What the nearest noun before it says that it identifies."""
    clause = message.clause_at(span.start).span
    for index in reversed(range(max(clause.start, span.start - 4), span.start)):
        if index in message.taken or message.text[index].is_numeral:
            break
        if (thing := message.text[index].thing) and thing.family is Family.REFERENCE:
            return {thing.name}
    return set()

"""Values that their shape gives away: addresses, phone numbers and the author's patterns."""

from collections.abc import Iterator

import phonenumbers
import regex

from skills.services.answers import whole_spans
from skills.services.answers.things import Family
from skills.services.text.normalising import fold_digits
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import Question

_ADDRESS = regex.compile(r"[^\s@,;:<>()\p{Han}،。]++@[^\s,;<>()\p{Han}،。]++")
_MOST_TRIES = 20


def find_emails(message: Message) -> Iterator[Mention]:
    for found in _ADDRESS.finditer(message.text.typed):
        values = message.read(message.of_type("email"), found[0].rstrip("?؟"))
        yield Mention("email", message.text.covering(*found.span()), values)


def find_patterns(message: Message) -> list[Mention]:
    typed = fold_digits(message.text.typed)
    mentions: dict[range, Mention] = {}
    for question in message.of_type("text"):
        for start, end in whole_spans(question.slot.validation.regex or "", typed):
            span = message.text.covering(start, end)
            if message.is_free(span) and not _is_something_else(message, span, question):
                mention = mentions.setdefault(span, Mention("text", span, {}))
                mention.values |= message.read([question], typed[start:end])
                if _reference(message, span) & question.wording.references:
                    mention.evidence[question.id] = Weight.UNIT
    return list(mentions.values())


def find_phones(message: Message) -> Iterator[Mention]:
    questions = message.of_type("phone")
    if not questions:
        return
    typed = fold_digits(message.text.typed)
    leniency = phonenumbers.Leniency.POSSIBLE
    patterns = {each.span: each for each in message.mentions if each.kind == "text"}
    for found in phonenumbers.PhoneNumberMatcher(
        typed, message.locale.region, leniency, _MOST_TRIES
    ):
        span, values = (
            message.text.covering(found.start, found.end),
            message.read(questions, found.raw_string),
        )
        if not any(values.values()) or _reference(message, span) - {"phone"}:
            continue
        if span in patterns:
            patterns[span].values |= values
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

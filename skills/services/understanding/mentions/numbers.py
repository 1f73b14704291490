"""Which questions a number may be for."""

from collections.abc import Iterator

from skills.services.answers.sentences.roles import lead_in
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.things import Family, is_asked_for
from skills.services.understanding.cues import is_named
from skills.services.understanding.mentions.counts import Count, find_counts
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import PEOPLE, Question

# What customers count, and what a question may call it.
_ALIKE = {("children", "people"), ("days", "nights"), ("nights", "days")}
_AGED = ("people", "children")
_STANCES = (Tag.CHANGE, Tag.REPAIR, Tag.NO, Tag.YES, Tag.NEGATION, Tag.WRONG, Tag.HEDGE, Tag.BOUND)
_CARRIERS = (Tag.WISH, Tag.JOURNEY, Tag.REQUEST, Tag.COPULA, Tag.OBJECT, Tag.FOR, Tag.COURTESY)
_BEFORE_A_BARE_NUMBER = (*_STANCES, *_CARRIERS, Tag.CONJUNCTION, Tag.ALTERNATIVE, Tag.SUBJECT)


def find_numbers(message: Message) -> Iterator[Mention]:
    for count in find_counts(message):
        if not count.is_ordinal:
            yield _mention(message, count)
        elif position := _position(message, count.digits):
            yield position


def _mention(message: Message, count: Count) -> Mention:
    mention = Mention("number", count.span, {})
    around = [count.digits.start - 1, *range(count.digits.stop, count.span.stop + 1)]
    is_relative = message.text.has(around, Tag.RELATIVE)  # "2 more"
    is_only = len(message.of_type("number")) == 1
    for question in message.of_type("number", "choice", "time"):
        if question.type == "choice" and not question.has_numbered_options:
            continue  # among other options, a 2 could be a position
        evidence = (_bare if count.is_bare else _by_unit)(message, question, count)
        if evidence is None:
            continue
        value = None if is_relative else message.read([question], count.typed)[question.id]
        is_for_it = evidence > Weight.ROLE or is_named(message, count.span, question)
        if value is not None or is_for_it or (is_only and question.type == "number"):
            mention.values[question.id], mention.evidence[question.id] = value, evidence
    best = max(mention.evidence.values(), default=0)
    if best >= Weight.UNIT:  # "2 kids" are no adults, even when those were asked for
        mention.values = {
            k: v for k, v in mention.values.items() if mention.evidence.get(k) == best
        }
    return mention


def _by_unit(message: Message, question: Question, count: Count) -> float | None:
    """None if the number cannot be for this question."""
    things, is_echo = set(question.wording.things), not count.terms.isdisjoint(question.words)
    if question.type == "time":
        return None
    if count.thing and things and is_asked_for(count.thing, things):
        return Weight.UNIT + Weight.PROMPT * is_echo
    if is_echo:
        return Weight.UNIT if count.terms & question.names or not things else Weight.NAME
    if count.thing:
        if any((count.thing.name, each.name) in _ALIKE for each in things):
            return Weight.NAME
        is_count = count.thing.family is Family.COUNT and count.thing.name != "times"
        is_money = count.thing.family is Family.CURRENCY and question.is_open
        return Weight.PROMPT if not things and (is_count or is_money) else None
    if count.is_of_anything:
        is_measure = question.measures(Family.CURRENCY) or question.measures(Family.MEASURE)
        return None if is_measure else Weight.PROMPT
    # A quantity of anything that is wished for: "I want 2 kettles".
    is_quantity = not things and Tag.NUMBER in question.wording.tags
    is_unknown = all(message.text[i].is_unknown for i in count.span if i not in count.digits)
    is_wished = message.text.has(lead_in(message.text, count.span.start), Tag.WISH, Tag.CHANGE)
    return 0 if is_quantity and is_unknown and (is_wished or question.is_open) else None


def _bare(message: Message, question: Question, count: Count) -> float | None:
    """The same for a number without a unit, which the word before it must vouch for."""
    text, start = message.text, count.span.start
    before, lead = text.beside(start, -1), lead_in(text, start, message.taken)
    subject = text[start - 2] if before.has(Tag.COPULA) and len(lead) > len(before.phrase) else None
    if subject and subject.thing and subject.thing.name in _AGED and not text.has(lead, Tag.LINK):
        return None  # "the kids are 5" gives an age
    if is_named(message, count.span, question):
        return 0
    is_labelled = before.thing is not None or (subject and not subject.has(*_BEFORE_A_BARE_NUMBER))
    if is_labelled:
        return None  # "order 12", "my balance is 300"
    is_changed_to = before.has(Tag.TO, Tag.FROM) and message.says(Tag.CHANGE)
    is_echo = bool(text.terms(lead[-1:]) & question.wording.terms)
    if lead and not (before.has(*_BEFORE_A_BARE_NUMBER) or is_changed_to or is_echo):
        return None  # "room 12"
    if before.has(Tag.INTRODUCTION) and not question.is_open:
        return None  # "I'm 35"
    if question.type == "time":
        is_possible = question.is_open or (question.is_answered and not before.has(Tag.FOR))
        return 0 if is_possible else None
    if before.has(Tag.FOR):
        if PEOPLE in question.wording.things:
            return Weight.ROLE
        is_party = len(lead) > 1 and not text[start - 2].has(
            *_BEFORE_A_BARE_NUMBER
        )  # "table for 2"
        return None if message.is_opening or is_party else 0
    is_sent = before.has(Tag.TO, Tag.JOURNEY) and not before.has(Tag.PREPOSITION)
    if is_echo or (is_sent and question.measures(Family.CURRENCY)):
        return Weight.PROMPT
    return 0 if not message.is_opening or before.has(Tag.WISH) else None


def _position(message: Message, span: range) -> Mention | None:
    """As in "no, the second one"."""
    after = message.text.beside(span.stop - 1, 1)
    if after.text and not after.has(Tag.PRONOUN_ONE, Tag.COURTESY, Tag.CONJUNCTION, Tag.CHANGE):
        return None
    span = range(span.start, span.stop + after.has(Tag.PRONOUN_ONE))
    seen = [each for each in message.of_type("choice") if each.is_open or each.is_answered]
    values = message.read(seen, message.text.cut(span))
    return Mention("choice", span, {key: each for key, each in values.items() if each is not None})

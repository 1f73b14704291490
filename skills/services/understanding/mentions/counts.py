"""Where the numbers of a message are, and what each one counts."""

from collections.abc import Iterator
from typing import NamedTuple

from skills.services.answers.number import classify
from skills.services.answers.number_words import VALUED, Kind
from skills.services.answers.sentences.tags import GRAMMAR, PLACE_ROLES, WAYS, Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.sentences.word import Word
from skills.services.answers.things import Family, Thing
from skills.services.understanding.message import Message
from skills.services.understanding.questions import PEOPLE

_ORDINALS = (Kind.ORDINAL, Kind.ORDINAL_PREFIX)
_MOST_WORDS_TO_A_UNIT = 4


class Count(NamedTuple):
    digits: range  # or number words
    typed: str
    span: range  # with its unit
    thing: Thing | None = None
    terms: frozenset[str] = frozenset()  # of its noun
    is_of_anything: bool = False  # "3 of them", or a number before an option
    is_ordinal: bool = False

    @property
    def is_bare(self) -> bool:
        return not (self.thing or self.terms or self.is_of_anything)


def find_counts(message: Message) -> list[Count]:
    counts = [_with_unit(message, each) for each in _numbers(message)]
    return [*(each for each in counts if not _is_no_count(message, each)), *_duals(message)]


def _numbers(message: Message) -> Iterator[Count]:
    text = message.text
    kinds = {i: word.kind for word in classify(text.tokens, message.locale) for i in word.indexes}
    numeric = {i for i in range(len(text)) if _is_numeric(text[i], kinds[i])} - message.taken
    start = 0
    while start < len(text):
        stop = start + 1
        if start in numeric and (not text[start].glued or text[start - 1].has(Tag.COUNTER)):
            while text.beside(stop - 1, 1).text:
                if stop in numeric or kinds[stop] is Kind.HALF:
                    stop += 1
                elif stop + 1 in numeric and _links(text, stop, kinds[stop]):
                    stop += 2
                else:
                    break
            span = range(start, stop)
            is_ordinal = any(kinds[index] in _ORDINALS for index in span)
            yield Count(span, text.cut(span), span, is_ordinal=is_ordinal)
        start = stop


def _is_numeric(word: Word, kind: Kind | None) -> bool:
    """Not in a set phrase such as "one moment", nor as another language's word: "once"."""
    if word.is_number:
        return True
    is_known = word.tags - {Tag.NAME_PART, Tag.THING, Tag.OTHER} or len(word.phrase) > 1
    return kind in (*VALUED, Kind.ORDINAL_PREFIX) and not is_known


def _links(text: Text, index: int, kind: Kind | None) -> bool:
    """As in "a hundred and five" and "12€50"."""
    before, word, after = text[index - 1], text[index], text.beside(index, 1)
    if word.thing and word.thing.family is Family.CURRENCY:
        return (before.end, word.end) == (word.start, after.start)
    return bool(after.text) and (kind is Kind.POINT or (kind is Kind.AND and not after.is_numeral))


def _with_unit(message: Message, count: Count) -> Count:
    text, digits = message.text, count.digits
    before = text.beside(digits.start, -1)
    with_before = range(digits.start - 1, digits.stop)
    if before.thing and before.thing.family is Family.CURRENCY and not before.text.isalpha():
        return count._replace(span=with_before, thing=before.thing)
    if inner := next(filter(None, (text[index].thing for index in digits[1:-1])), None):
        return count._replace(thing=inner)
    count = _with_noun(message, count)
    if count.thing or count.terms:
        return count
    if before.has(Tag.COMPANY):
        return count._replace(thing=PEOPLE)
    is_adjective = not (
        text[digits.start].is_numeral or before.text.isascii() or before.is_unspaced
    )
    if is_adjective and _unit(before):  # "غرفة واحدة"
        return count._replace(span=with_before, thing=_unit(before))
    return count._replace(is_of_anything=count.is_of_anything or before.has(Tag.COUNTER))


def _with_noun(message: Message, count: Count) -> Count:
    text, start = message.text, count.digits.start
    options = {each.span.start for each in message.mentions if each.kind == "choice"}
    for index in range(count.digits.stop, count.digits.stop + _MOST_WORDS_TO_A_UNIT):
        word = text.beside(index - 1, 1)
        opens_date = word.has(Tag.DATE) and text[index + 1].has(Tag.DAY) and not word.text.isascii()
        if not word.text or index in message.taken or opens_date:  # "120 يوم الجمعة"
            is_option = bool(word.text) and index in options
            return count._replace(is_of_anything=count.is_of_anything or is_option)
        if thing := _unit(word):
            span = range(start, max(index + 1, word.phrase.stop))
            return count._replace(span=span, thing=thing, terms=frozenset(text.terms([index])))
        if word.has(Tag.COUNTER):
            terms = {word.text} if word.is_unspaced else set()
        elif _is_noun(word):
            terms = text.terms([index - 1, index]) - text.terms([index - 1])
        elif word.has(Tag.RELATIVE):
            terms = set()
        else:
            break
        count = count._replace(
            span=range(start, index + 1),
            terms=count.terms | terms,
            is_of_anything=count.is_of_anything or word.has(Tag.COUNTER),
        )
    return count


def _unit(word: Word) -> Thing | None:
    if word.has(Tag.TICKET) or (word.has(Tag.COMPANY) and not word.has(Tag.COPULA)):
        return PEOPLE
    return word.thing if word.thing and word.thing.family is not Family.REFERENCE else None


def _is_noun(word: Word) -> bool:
    """One that a number could count: "2 kettles", "2 hotel rooms", "2 questions"."""
    is_plural = word.tags == {Tag.PLAIN} and word.text.endswith("s")
    is_kind = word.has(Tag.NAME_PART, Tag.RELATION, Tag.REMARK, Tag.THING, *PLACE_ROLES - WAYS)
    return word.is_unknown or ((is_plural or is_kind) and word.tags.isdisjoint(GRAMMAR))


def _is_no_count(message: Message, count: Count) -> bool:
    """A code such as 0065, the "one" of "the blue one", the article "une", or the 三 of 张三."""
    text, digits = message.text, count.digits
    first, before, after = (
        text[digits.start],
        text.beside(digits.start, -1),
        text.beside(digits[-1], 1),
    )
    if first.is_numeral or count.is_ordinal:
        return first.text.isdecimal() and len(first.text) > 2 and first.text.startswith("0")
    if first.is_unspaced:
        is_counted = count.thing or after.has(Tag.COUNTER)
        return not is_counted and (before.is_unknown or after.is_unknown)
    if first.is_capitalised and after.is_capitalised and not count.thing:
        return True  # "Four Seasons"
    if len(digits) == 1 and first.has(Tag.DETERMINER):
        is_exact = count.thing and (count.thing == PEOPLE or count.thing.family is Family.MEASURE)
        is_exact = is_exact and not after.has(Tag.TICKET)
        return not (is_exact or (count.thing and not message.is_opening))
    if len(digits) == 1 and first.has(Tag.PRONOUN_ONE, Tag.PLAIN) and not count.thing:
        leads = (Tag.CONJUNCTION, Tag.FOR, Tag.CHANGE, Tag.WISH, Tag.TO, Tag.COPULA)
        return bool(before.text) and not before.has(*leads)
    return False


def _duals(message: Message) -> Iterator[Count]:
    """An Arabic noun says by its ending that there are two."""
    for index, word in enumerate(message.text.words):
        thing, span = message.text.vocabulary.dual_of(word.text), range(index, index + 1)
        if thing and message.is_free(span) and not word.has(Tag.NUMBER_WORD):
            yield Count(span, "2", span, PEOPLE if thing.name == "ticket" else thing)

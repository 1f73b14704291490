"""Dates and times, found by the forms of their grammar."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skills.services.answers.dates.grammar import Form, grammar_of
from skills.services.answers.dates.phrases import split
from skills.services.answers.sentences.extent import address_at
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.words import Text
from skills.services.answers.things import Family
from skills.services.understanding.message import Mention, Message

_TYPES = {Form.DATE: "date", Form.TIME: "time", Form.UNCLEAR: "date"}
# A form without any of these only narrows another: "next week", "in the evening".
_EXACT = {"day", "days", "weekday", "direction", "occurrence", "hour", "named_hour", "unclear"}
_SMALL_WORDS = (Tag.LINK, Tag.ARTICLE, Tag.DATE)


class Piece(NamedTuple):
    type: str
    span: range
    facts: frozenset[str]

    @property
    def is_exact(self) -> bool:
        return not self.facts.isdisjoint(_EXACT)


def find_dates_and_times(message: Message) -> list[Mention]:
    """Even in a flow that asks for neither, since their numbers are no counts."""
    pieces = _pieces(message)
    dates = list(_mentions(message, [each for each in pieces if each.type == "date"]))
    times = _mentions(message, [each for each in pieces if each.type == "time"])
    return [*dates, *(time for time in times if all(time.span != date.span for date in dates))]


def _mentions(message: Message, pieces: list[Piece]) -> Iterator[Mention]:
    text = message.text
    for group in _grouped(text, pieces):
        kind, span = group[0].type, range(group[0].span.start, group[-1].span.stop)
        if not any(piece.is_exact for piece in group):
            if kind == "date" and not any(piece.is_exact for piece in pieces):
                yield Mention(kind, span, dict.fromkeys(each.id for each in message.of_type(kind)))
            continue
        # "Next week, maybe on Friday" is not this Friday.
        vague = [each for each in pieces if not each.is_exact and _narrows(message, each, span)]
        parts = sorted({*group, *vague}, key=lambda piece: piece.span.start)
        values = message.read(message.of_type(kind), " ".join(text.cut(p.span) for p in parts))
        if kind == "date" and _lacks_its_month(text, group, pieces):
            values = dict.fromkeys(values)
        if kind == "time" and text[span.start].has(Tag.PREPOSITION) and len(span) > 1:
            span = range(text[span.start].phrase.stop, span.stop) or span
        yield Mention(kind, span, values)


def _narrows(message: Message, piece: Piece, span: range) -> bool:
    clause = message.clause_at(piece.span.start)
    is_denied = message.text.has(range(clause.span.start, piece.span.start), Tag.NEGATION)
    is_near = message.text[piece.span.start].sentence == message.text[span.start].sentence
    return not is_denied and (is_near or not message.text.has(clause.span, Tag.PAST))


def _lacks_its_month(text: Text, group: list[Piece], pieces: list[Piece]) -> bool:
    """As "the 5th" does in "in April, on the 5th"."""
    used = {index for piece in pieces for index in piece.span}
    loose = (word for index, word in enumerate(text.words) if index not in used)
    has_month = any("month" in piece.facts for piece in group)
    return not has_month and any(word.tags == {Tag.MONTH} and len(word.text) > 3 for word in loose)


def _grouped(text: Text, pieces: list[Piece]) -> list[list[Piece]]:
    """Neighbours that add to each other are one value: "Friday the 13th"."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and _adds_to(text, groups[-1], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _adds_to(text: Text, group: list[Piece], piece: Piece) -> bool:
    between = range(group[-1].span.stop, piece.span.start)
    is_next = len(between) <= 2 and all(text[index].has(*_SMALL_WORDS) for index in between)
    is_one_sentence = text[group[-1].span.start].sentence == text[piece.span.start].sentence
    return is_next and is_one_sentence and not any(each.facts & piece.facts for each in group)


def _pieces(message: Message) -> list[Piece]:
    text = message.text
    parts = [(part, index) for index, word in enumerate(text.words) for part in split(word.text)]
    words, owners = tuple(part for part, _ in parts), [index for _, index in parts]
    grammars = [grammar_of(language) for language in text.vocabulary.languages]
    edges = {at for at in range(len(owners) + 1) if owners[at - 1 : at] != owners[at : at + 1]}
    found = {
        Piece(_TYPES[form], range(owners[start], owners[end - 1] + 1), frozenset(facts or [form]))
        for start in edges - {len(owners)}
        for grammar in grammars
        for end, form, facts in grammar.forms_at(words, start, message.locale.region)
        if form in _TYPES and end in edges - {start}
    }
    meant = sorted((each for each in found if _is_meant(message, each)), key=_order)
    kept = _fullest(text, meant)
    # The time "tonight at 8" holds a date too.
    starts = {each.span.start for each in kept if each.type == "time" and each.is_exact}
    ends = {each.span.stop for each in kept if each.type == "time" and each.is_exact}
    periods = {each.span for each in meant if each.type == "time" and not each.is_exact}
    days = [
        each
        for each in meant
        if each.type == "date"
        and each.span in periods
        and not text[each.span.start - 1].has(Tag.ARTICLE)
        and (each.span.start in starts or each.span.stop in ends)
    ]
    return sorted([*kept, *days], key=_order)


def _order(piece: Piece) -> tuple[int, int, list[str]]:
    return piece.span.start, piece.span.stop, sorted(piece.facts)


def _fullest(text: Text, pieces: list[Piece]) -> list[Piece]:
    """The fewest that cover the most words: "Friday" and "next week", not "Friday next"."""
    by_span: dict[range, dict[str, Piece]] = defaultdict(dict)  # "tonight" is of both types
    for piece in pieces:
        by_span[piece.span][piece.type] = piece
    best: dict[int, tuple[float, list[Piece]]] = {len(text): (0, [])}
    for start in reversed(range(len(text))):
        best[start] = best[start + 1]
        for span in (each for each in by_span if each.start == start):
            worth, rest = best[span.stop]
            worth += sum(not text[i].has(Tag.ARTICLE, Tag.PREPOSITION) for i in span) - 0.5
            if worth >= best[start][0]:
                best[start] = worth, [*by_span[span].values(), *rest]
    return best[0][1]


def _is_meant(message: Message, piece: Piece) -> bool:
    """Unlike "the 2" in "the 2 rooms", "now" in "not now" or "Sun" in "Sun Valley"."""
    text, span = message.text, piece.span
    first, last, after = text[span.start], text[span.stop - 1], text.beside(span.stop - 1, 1)
    if (
        not message.is_free(span)
        or piece.facts == {"tense"}
        or (first.glued and first.text[0] != "t")
    ):
        return False
    if first.sentence != last.sentence and not text.has(span, Tag.MONTH) and len(last.text) > 1:
        return False
    if any(text[index].has(Tag.COURTESY, Tag.REPAIR) for index in (span.start, span.stop - 1)):
        return False
    if any(text[i].is_numeral and address_at(text, i) for i in span) or after.glued:
        return False
    is_count = last.is_numeral or last.has(Tag.NUMBER_WORD)
    is_unit = after.thing and after.thing.family is not Family.REFERENCE and after.has(Tag.THING)
    if is_count and (is_unit or after.has(Tag.COMPANY, Tag.COUNTER)) and not after.has(Tag.DATE):
        return False
    if piece.type == "time" and (first.is_numeral or first.has(Tag.NUMBER_WORD)):
        is_stay = len(span) == 2 and last.thing is not None and "period" in piece.facts
        is_party = text[span.start - 1].has(Tag.FOR) and text[span.start + 1].has(Tag.DAY)
        return not is_stay and not is_party  # "1 night", "for 2 tonight"
    if piece.facts <= {"day", "unclear"} and not first.is_unspaced:
        is_noun = after.is_unknown or after.has(Tag.PRONOUN_ONE, Tag.TIME, Tag.NUMBERED, Tag.THING)
        is_bare_ordinal = not any(text[index].is_numeral for index in span) and len(span) == 1
        return not is_noun and not is_bare_ordinal
    is_short = (
        len(span) == 1 and len(first.text) <= 3 and first.text.isascii() and first.text.isalpha()
    )
    is_in_name = after.is_capitalised and after.is_unknown
    return not (is_short and (is_in_name or text[span.start - 1].has(Tag.SUBJECT)))

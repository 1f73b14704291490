"""Where the forms of the date and time grammar stand in a message."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skills.services.answers.dates.grammar import Form, grammar_of
from skills.services.answers.dates.phrases import split
from skills.services.answers.sentences.extent import address_at
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.things import Family
from skills.services.understanding.message import Message

_TYPES = {Form.DATE: "date", Form.TIME: "time", Form.UNCLEAR: "date"}
# A form without any of these only narrows another: "next week", "in the evening".
_EXACT = {"day", "days", "weekday", "direction", "occurrence", "hour", "named_hour", "unclear"}
_FROM, _UNTIL = {Tag.START, Tag.PREPOSITION}, {Tag.END, Tag.PREPOSITION}
_LONGEST_ABBREVIATION = 3


class Piece(NamedTuple):
    type: str
    span: range
    facts: frozenset[str]  # the names of those that it states

    @property
    def is_exact(self) -> bool:
        return not self.facts.isdisjoint(_EXACT)


def find_pieces(message: Message) -> list[Piece]:
    text = message.text
    found = sorted((each for each in _forms(message) if _is_meant(message, each)), key=_order)
    kept = _fullest(text, found)
    # The time "tonight at 8" holds a date too, though "8 de la mañana" holds no "mañana".
    times = [each.span for each in kept if each.type == "time" and each.is_exact]
    periods = {each.span for each in found if each.type == "time" and not each.is_exact}
    days = [each for each in found if each.type == "date" and each.span in periods]
    days = [each for each in days if not text[each.span.start - 1].has(Tag.ARTICLE)]
    inside = [each for each in days if any(each.span.start in span for span in times)]
    return sorted([*kept, *inside, *_other_ends(message, kept)], key=_order)


def _other_ends(message: Message, pieces: list[Piece]) -> Iterator[Piece]:
    """The bare day of "from 3 to 9 May" or "May 3 to 9"."""
    text, used = message.text, {index for piece in pieces for index in piece.span}
    for span in (each.span for each in pieces if {"day", "month"} <= each.facts):
        before = text[span.start - 1].phrase.start - 1
        is_start = text[before - 1].tags >= _FROM and text[before + 1].tags >= _UNTIL
        after = text[span.stop].phrase.stop
        following = text.beside(after, 1)
        is_end = text[span.stop].tags >= _UNTIL and not (following.is_unknown or following.thing)
        for index in [before] * is_start + [after] * is_end:
            day = range(index, index + 1)
            if text[index].text.isdecimal() and index not in used and message.is_free(day):
                yield Piece("date", day, frozenset({"day"}))


def _forms(message: Message) -> set[Piece]:
    """All that begin and end with a word, overlapping or not."""
    text = message.text
    parts = [(part, index) for index, word in enumerate(text.words) for part in split(word.text)]
    words, owners = tuple(part for part, _ in parts), [index for _, index in parts]
    edges = {at for at in range(len(owners) + 1) if owners[at - 1 : at] != owners[at : at + 1]}
    return {
        Piece(_TYPES[form], range(owners[start], owners[end - 1] + 1), frozenset(facts or [form]))
        for grammar in map(grammar_of, text.languages)
        for start in edges - {len(owners)}
        for end, form, facts in grammar.forms_at(words, start, message.locale.region)
        if form in _TYPES and end in edges and end > start
    }


def _order(piece: Piece) -> tuple[int, int, list[str]]:
    return piece.span.start, piece.span.stop, sorted(piece.facts)


def _fullest(text: Text, pieces: list[Piece]) -> list[Piece]:
    """The fewest that cover the most words: "Friday" and "next week", not "Friday next"."""
    starting: dict[int, dict[range, dict[str, Piece]]] = defaultdict(lambda: defaultdict(dict))
    for piece in pieces:
        starting[piece.span.start][piece.span][piece.type] = piece  # "tonight" has both types
    best: dict[int, tuple[float, list[Piece]]] = {len(text): (0, [])}
    for start in reversed(range(len(text))):
        best[start] = best[start + 1]
        for span, by_type in starting[start].items():
            worth, rest = best[span.stop]
            worth += sum(not text[i].has(Tag.ARTICLE, Tag.PREPOSITION) for i in span) - 0.5
            if worth >= best[start][0]:
                best[start] = worth, [*by_type.values(), *rest]
    return best[0][1]


def _is_meant(message: Message, piece: Piece) -> bool:
    text, span = message.text, piece.span
    if not message.is_free(span) or piece.facts == {"tense"} or not _stands_apart(text, span):
        return False
    first, last, after = text[span.start], text[span.stop - 1], text.beside(span.stop - 1, 1)
    is_unit = after.thing and after.thing.family is not Family.REFERENCE and after.has(Tag.THING)
    is_counted = is_unit or after.has(Tag.COMPANY, Tag.COUNTER, Tag.TICKET)
    if last.is_number and is_counted and not after.has(Tag.DATE):
        return False  # "the 2 rooms"
    if _is_a_stay(message, piece):
        return False
    if piece.type == "time" and first.is_number:
        is_stay = len(span) == 2 and last.thing is not None and "period" in piece.facts
        is_party = text[span.start - 1].has(Tag.FOR) and text[span.start + 1].has(Tag.DAY)
        return not is_stay and not is_party  # "1 night", "for 2 tonight"
    if piece.facts <= {"day", "unclear"} and not first.is_unspaced:
        is_noun = after.is_unknown or after.has(Tag.PRONOUN_ONE, Tag.TIME, Tag.NUMBERED, Tag.THING)
        return not is_noun and (len(span) > 1 or first.is_numeral)  # "the 2nd floor", "first"
    is_short = len(span) == 1 and first.text.isascii() and len(first.text) <= _LONGEST_ABBREVIATION
    is_in_name = after.is_unknown or after.has(Tag.JOURNEY)
    is_verb = text[span.start - 1].has(Tag.SUBJECT) and not text[span.start - 1].has(Tag.DETERMINER)
    return not (is_short and (is_in_name or is_verb))  # "Sun Valley", "I sat"


def _is_a_stay(message: Message, piece: Piece) -> bool:
    """As "for 3 days from May 2" is a length and a day, and not May 5."""
    text, start = message.text, piece.span.start
    if "offset" not in piece.facts or not text[start].is_number:
        return False
    is_asked = any(each.measures(Family.MEASURE) for each in message.of_type("number"))
    return text[start - 1].has(Tag.FOR) or (is_asked and text.has(piece.span, Tag.START))


def _stands_apart(text: Text, span: range) -> bool:
    """Not part of a word, an address or a set phrase such as "not now", nor of two sentences."""
    first, last = text[span.start], text[span.stop - 1]
    is_abbreviated = text.has(span, Tag.MONTH) or len(last.text) == 1  # "Mar. 3", "5 p.m."
    return not (
        first.glued
        or text[span.stop].glued
        or (first.sentence != last.sentence and not is_abbreviated)
        or text.has([span.start, span.stop - 1], Tag.COURTESY, Tag.REPAIR)
        or any(text[index].is_name or address_at(text, index) for index in span)
    )

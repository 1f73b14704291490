"""Dates and times, put together from their pieces."""

from collections.abc import Iterator
from itertools import pairwise

from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.things import Family
from skills.services.understanding.cues import is_range
from skills.services.understanding.mentions.calendar_pieces import Piece, find_pieces
from skills.services.understanding.message import Mention, Message

_SMALL_WORDS = (Tag.LINK, Tag.ARTICLE, Tag.DATE)


def find_dates_and_times(message: Message) -> list[Mention]:
    """Even in a flow that asks for neither, since their numbers are no counts."""
    pieces = find_pieces(message)
    dates = dict(_mentions(message, [each for each in pieces if each.type == "date"]))
    times = dict(_mentions(message, [each for each in pieces if each.type == "time"]))
    for first, second in pairwise(dates):
        if is_range(message.text, first.span, second.span):
            _share_month(message, first, second, dates)
    days = {each.span for each in dates}
    return [*dates, *(each for each in times if each.span not in days)]


def _mentions(message: Message, pieces: list[Piece]) -> Iterator[tuple[Mention, set[str]]]:
    """Each with the names of the facts that it states."""
    text, vague = message.text, [each for each in pieces if not each.is_exact]
    for group in _grouped(text, pieces):
        kind, span = group[0].type, range(group[0].span.start, group[-1].span.stop)
        questions, facts = message.of_type(kind), {fact for each in group for fact in each.facts}
        if not any(piece.is_exact for piece in group):
            if kind == "date" and vague == pieces:  # "no, next week" changes it, but to no day
                yield Mention(kind, span, dict.fromkeys(each.id for each in questions)), facts
            continue
        # "Next week, maybe on Friday" is not this Friday.
        parts = {*group, *(each for each in vague if _narrows(message, each, span))}
        typed = " ".join(text.cut(each.span) for each in sorted(parts, key=lambda p: p.span.start))
        values = message.read(questions, typed)
        lacks_month = "month" not in facts and _has_loose_month(text, pieces)
        if kind == "date" and (lacks_month or _is_counted_from(message, span)):
            values = dict.fromkeys(values)
        if kind == "time" and text[span.start].has(Tag.PREPOSITION):
            span = range(text[span.start].phrase.stop, span.stop) or span
        yield Mention(kind, span, values), facts


def _share_month(
    message: Message, first: Mention, second: Mention, facts: dict[Mention, set[str]]
) -> None:
    """Both ends of "the 3rd to the 9th of May" are in May, and no range ends before it starts."""
    for key in first.values:
        for bare, full in ((first, second), (second, first)):
            if facts[bare] == {"day"} and facts[full] != {"day"} and full.values[key]:
                digits = (message.text[i].text for i in bare.span if message.text[i].is_numeral)
                day = next(digits, (bare.values[key] or "")[-2:])
                typed = f"{full.values[key][:-2]}{day:0>2}"
                bare.values |= message.read([message.questions[key]], typed)
        if first.values[key] and second.values[key] and second.values[key] < first.values[key]:
            (first if facts[first] == {"day"} else second).values[key] = None


def _narrows(message: Message, piece: Piece, span: range) -> bool:
    clause = message.clause_at(piece.span.start)
    is_denied = message.text.has(range(clause.span.start, piece.span.start), Tag.NEGATION)
    is_near = message.text[piece.span.start].sentence == message.text[span.start].sentence
    return not is_denied and (is_near or not message.text.has(clause.span, Tag.PAST))


def _is_counted_from(message: Message, span: range) -> bool:
    """As in "a week from Friday" and "Friday week", but not in "3 nights from Friday"."""
    text, start = message.text, span.start - message.text[span.start - 1].has(Tag.ARTICLE)
    before, after = text.beside(start - 1, -1), text.beside(span.stop - 1, 1)
    asks_length = any(each.measures(Family.MEASURE) for each in message.of_type("number"))
    is_length = before.thing is not None and before.thing.family is Family.MEASURE
    is_shifted = (
        is_length and not asks_length and text[start - 1].has(Tag.START, Tag.BOUND, Tag.LINK)
    )
    is_week = after.thing is not None and after.thing.name == "weeks"
    return (
        is_shifted or is_week or (after.has(Tag.BOUND) and text[span.stop + 1].has(Tag.NAME_PART))
    )


def _has_loose_month(text: Text, pieces: list[Piece]) -> bool:
    """As "in April, on the 5th" has. A short word such as "mar" may be no month."""
    used = {index for piece in pieces for index in piece.span}
    loose = (index for index, word in enumerate(text.words) if word.has(Tag.MONTH))
    return any(
        len(text[index].text) > 3 or text[index - 1].has(Tag.IN)
        for index in loose
        if index not in used
    )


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

"""The names that a message may hold, and what its words say about each."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import regex

from skills.services.answers.sentences.extent import NOUNS, is_state, runs
from skills.services.answers.sentences.roles import are_opposed, lead_in, preposition_before
from skills.services.answers.sentences.tags import PEOPLE, PLACE_ROLES, WAYS, Tag, Tags
from skills.services.answers.sentences.text import Text

_MOST_WORDS = 10
_MOST_SMALL_WORDS = 5
_LONGEST_FIRST_NAME = 6  # of those that end as verbs do: "Omar", "Javier"
_PLACES = frozenset({Tag.FROM, Tag.IN, Tag.AT})
_QUOTED = regex.compile(r'["“«「《]([^"“”«»「」《》]{1,80})["”»」》]')
_NAMES_ALONE = frozenset({Tag.MONTH, Tag.JOINER, Tag.FAMILY})
_MOVED = frozenset({Tag.JOURNEY, Tag.THING, Tag.NUMBER_WORD, Tag.OBJECT, Tag.DAY})
_OPENERS = frozenset({Tag.COPULA, Tag.CONJUNCTION, Tag.CHANGE, Tag.REPAIR, Tag.NO, Tag.YES})


@dataclass(frozen=True)
class Name:
    span: range
    is_marked: bool  # by capitals, quotes or a street's word
    preposition: Tags  # that governs it
    nouns: Tags  # the roles of what it is called: "the hotel is Ibis", "Ibis hotel"
    is_introduced: bool  # "I'm Sam"
    is_family: bool  # "my dad"

    @property
    def roles(self) -> Tags:
        return (self.nouns | self.preposition) & PLACE_ROLES

    def suits(self, asked: Tags) -> bool:
        """Unlike "from Boston" for "Where to?", or "my name is Sam" for "Which city?"."""
        is_place = not asked.isdisjoint(_PLACES)
        if are_opposed(self.roles, asked) or (self.is_family and is_place):
            return False
        if Tag.SELF in self.roles:
            return Tag.SELF in asked or asked.isdisjoint(PLACE_ROLES)
        return asked.isdisjoint(PEOPLE) or not self.roles & _PLACES or bool(self.roles & asked)


def find_names(text: Text, taken: Collection[int] = ()) -> list[Name]:
    """Outside the words that are `taken` by other values."""
    quoted = [text.covering(*found.span(1)) for found in _QUOTED.finditer(text.typed)]
    quoted = [span for span in quoted if 0 < len(span) <= _MOST_WORDS and span.start not in taken]
    blocked = {*taken, *(index for span in quoted for index in span)}
    found = [span for span in runs(text, blocked) if _is_a_name(text, span, blocked)]
    spans = sorted([*quoted, *_across_commas(text, found)], key=lambda span: span.start)
    blocked.update(index for span in spans for index in span)
    return [_described(text, span, blocked, span in quoted) for span in spans]


def with_its_number(text: Text, name: Name, asked: Tags) -> Name:
    """A thing or a venue may end in one, as "Pixel 8" does. A person does not."""
    number, after = text.beside(name.span.stop - 1, 1), text.beside(name.span.stop, 1)
    is_last = not after.text or after.has(Tag.COURTESY, Tag.CONJUNCTION, Tag.PREPOSITION, Tag.FOR)
    is_titled = text[name.span.stop - 1].has_capital and asked.isdisjoint(PEOPLE)
    if number.text.isdecimal() and is_last and (is_titled or asked <= {Tag.AT, Tag.EVENT}):
        return replace(name, span=range(name.span.start, name.span.stop + 1))
    return name


def as_typed(text: Text, name: Name, asked: Collection[str]) -> str:
    """Without the question's own noun, unless that has a capital: "the Lark restaurant"."""
    start, stop = name.span.start, name.span.stop

    def is_asked(index: int) -> bool:
        is_noun = text[index].tags & NOUNS and not text[index].has_capital
        return bool(is_noun and stop - start > 1) and not text.terms([index]).isdisjoint(asked)

    last, is_kind = text[stop - 1], text[start].has(Tag.IN, Tag.AT, Tag.EVENT)
    is_added = last.has(Tag.EVENT, Tag.SURROUNDINGS) and name.is_marked and not last.has_capital
    if is_asked(start) and (is_kind or text[start - 1].has(Tag.ARTICLE)):
        start += 2 if text[start + 1].has(Tag.JOINER) and stop - start > 2 else 1
    elif is_added or (is_asked(stop - 1) and last.has(Tag.AT, Tag.EVENT)):
        stop -= stop - start > 1
    elif not name.is_marked and text.beside(start, -1).tags >= {Tag.ARTICLE, Tag.NAME_PART}:
        start -= 1  # "le havre"
    return text.cut(range(start, stop))


def is_subject(text: Text, name: Name) -> bool:
    """Of a remark, as in "my parcel is late", but not in "lyon is fine" or "lyon is the city"."""
    last = text[name.span.stop - 1]
    rest = [word for word in text.words[name.span.stop :] if word.pause == last.pause]
    if name.is_marked or not rest or not rest[0].has(Tag.COPULA):
        return False
    chosen = (Tag.YES, Tag.NAMING, Tag.MINE, Tag.PRONOUN_ONE, *PLACE_ROLES)
    return not any(word.has(*chosen) for word in rest)


def _across_commas(text: Text, spans: list[range]) -> list[range]:
    """With "London, England" as one name, and "my son, Tom" as Tom."""
    joined: list[range] = []
    for span in spans:
        if joined and joined[-1].stop == span.start and _has_comma(text, span.start):
            is_said_of = text.beside(span.stop - 1, 1).has(Tag.COPULA, Tag.PLAIN, Tag.WISH)
            is_denied = text.has(lead_in(text, joined[-1].start), Tag.NEGATION)
            is_short = len(span) == 1 or text[span.start].is_capitalised
            if text[span.start - 1].has(Tag.FAMILY):
                joined.pop()
            elif is_short and not is_said_of and not is_denied:
                span = range(joined.pop().start, span.stop)
        if _has_comma(text, span.stop) and text[span.stop].tags and is_state(text, span.stop):
            span = range(span.start, span.stop + 1)
        if not joined or span.start >= joined[-1].stop:
            joined.append(span)
    return joined


def _has_comma(text: Text, index: int) -> bool:
    return text.typed[text[index - 1].end : text[index].start].strip() == ","


def _is_a_name(text: Text, span: range, blocked: Collection[int]) -> bool:
    words = [text[index] for index in span]
    is_kind = words[-1].has(Tag.AT, Tag.EVENT) and not words[-1].has_capital
    if is_kind and text.beside(span.start, -1).has(Tag.DETERMINER):
        return False  # "an Italian restaurant"
    if _is_marked(text, span):
        can_stand_alone = words[0].tags <= (NOUNS | _NAMES_ALONE) - PLACE_ROLES
        return len(span) <= _MOST_WORDS and (len(span) > 1 or can_stand_alone)
    is_told = any(
        (word.text.isalpha() and word.tags <= _NAMES_ALONE) or word.is_unknown for word in words
    )
    if words[0].is_unspaced:
        return is_told and 1 < len(span) <= _MOST_WORDS
    is_all = len(span) == len(text) and (len(span) > 1 or words[0].typed.istitle())  # "Nice"
    is_short = len(span) <= _MOST_SMALL_WORDS
    return (is_told or is_all) and is_short and not _is_a_verb(text, span, blocked)


def _is_a_verb(text: Text, span: range, blocked: Collection[int]) -> bool:
    """Or a verb's object: "it crashed", "lost my card", "time to think", "reset password"."""
    before, after = text.beside(span.start, -1), text.beside(span.stop - 1, 1)
    earlier = text.beside(span.start - 1, -1) if before.text else before
    if before.has(Tag.SUBJECT, Tag.ERRAND) or (before.has(Tag.OBJECT) and not earlier.text):
        return True
    if before.has(Tag.DETERMINER, Tag.ARTICLE) and earlier.has(Tag.ERRAND):
        return True
    if before.has(Tag.COPULA) and text[span.start].text.endswith(text.vocabulary.verb_endings):
        return True
    is_infinitive = text[span.start].text.endswith(text.vocabulary.infinitive_endings)
    is_long = len(text[span.start].text) > _LONGEST_FIRST_NAME
    if before.tags == {Tag.PLAIN} or (before.has(*WAYS) and is_infinitive and is_long):
        return True
    if before.has(Tag.INFINITIVE) and span.start - 2 not in blocked:
        # "Go to" and "50 to" lead to a name, "want to" and "time to" do not.
        is_name = earlier.tags <= {Tag.JOINER, Tag.NAME_PART, Tag.COURTESY}
        if not is_name and earlier.tags.isdisjoint(_MOVED | _OPENERS | PLACE_ROLES):
            return True
    is_value = span.stop in blocked or (after.has(Tag.ARTICLE) and span.stop + 1 in blocked)
    if is_value or not after.has(Tag.OBJECT, Tag.ARTICLE, Tag.DETERMINER):
        return False
    return not before.has(Tag.PREPOSITION) or (before.has(Tag.TO) and not after.has(Tag.ARTICLE))


def _is_marked(text: Text, span: range) -> bool:
    is_address = text.has(span, Tag.STREET) and any(text[index].is_numeral for index in span)
    return is_address or any(text[index].is_capitalised or text[index].is_name for index in span)


def _described(text: Text, span: range, blocked: Collection[int], is_quoted: bool) -> Name:
    lead = lead_in(text, span.start, blocked)
    preposition = preposition_before(text, span.start, lead)
    near = [span.start, span.stop - 1, *lead[-1:]]
    if text[span.stop].has(Tag.TRAILING):
        near.append(span.stop)
    if not preposition and text.has(lead, Tag.COPULA, Tag.NAMING, Tag.CHANGE):
        near += lead  # "the city is Lyon"
    elif not lead and text.beside(span.stop - 1, 1).has(Tag.COPULA):
        near += range(span.stop, span.stop + 4)  # "Lyon is the city"
    is_marked = is_quoted or _is_marked(text, span)
    nouns = [
        # A verb such as "see" vouches only for a name with a capital.
        word.tags if is_marked or not word.has(Tag.PLAIN) else word.tags & WAYS
        for word in map(text.__getitem__, near)
        if not word.has(Tag.PREPOSITION)
    ]
    if text.has(range(span.start - 3, span.start), Tag.TICKET) and preposition & {Tag.FOR, Tag.TO}:
        preposition |= {Tag.EVENT}
    return Name(
        span,
        is_marked,
        preposition,
        frozenset().union(*nouns) & PLACE_ROLES,
        is_introduced=text.has(lead[-1:], Tag.INTRODUCTION),
        is_family=text.has([span.start, *lead[-1:]], Tag.FAMILY)
        and not text[span.start].is_capitalised,
    )

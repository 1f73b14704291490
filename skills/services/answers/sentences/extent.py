"""Where a name starts and ends: at capitals, or at words that are in no table."""

from collections.abc import Collection, Iterator

from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.answers.sentences.text import Text
from skills.services.answers.sentences.word import Word

_KINDS_OF_PLACE = frozenset({Tag.IN, Tag.AT, Tag.WITH, Tag.EVENT, Tag.STREET, Tag.NUMBERED})
# A word with no other tags than these may be part of a name without a capital.
NOUNS = _KINDS_OF_PLACE | {Tag.NAME_PART, Tag.SURROUNDINGS, Tag.MONTH, Tag.FAMILY}
_NEVER = GRAMMAR | {Tag.NEGATION, Tag.DAY, Tag.CHANGE, Tag.REPAIR, Tag.WRONG, Tag.DOUBT, Tag.SELF}
_MOST_WORDS_IN_A_STREET = 5
_SHORTEST_BRAND = 3  # "7up", but not "5th"


def runs(text: Text, blocked: Collection[int]) -> Iterator[range]:
    start = 0
    while start < len(text):
        address = address_at(text, start)
        if start in blocked or not (address or _starts(text, start)):
            start += 1
            continue
        stop = address.stop if address else start + 1
        while (more := _continuation(text, range(start, stop))) and stop + more - 1 not in blocked:
            stop += more
        yield range(start, stop)
        start = stop


def address_at(text: Text, index: int) -> range | None:
    """A house number with its street, or a numbered street: "12 Main Street", "5th Avenue"."""
    if not text[index].text.isdecimal() or text[index].glued:
        return None
    for end in range(index + 1, index + 1 + _MOST_WORDS_IN_A_STREET):
        word = text.beside(end - 1, 1)
        if word.has(Tag.STREET) and not word.is_unspaced and not word.glued:
            return range(index, end + 1)
        is_ordinal = text[end + 1].glued if word.is_numeral else word.glued
        is_title = word.is_capitalised and word.has(Tag.COURTESY)
        is_time = word.has(Tag.MONTH, Tag.MERIDIEM)
        if is_time or not (_is_part(word) or is_ordinal or is_title):
            break
    return None


def is_state(text: Text, index: int) -> bool:
    """The "OR" of "Portland, OR"."""
    word = text[index]
    is_code = word.is_capitalised and len(word.typed) == 2 and word.typed.isupper()
    joins = text.beside(index, 1).is_capitalised and text[index + 1].is_unknown
    return is_code and not word.has(Tag.YES, Tag.NO, Tag.COURTESY) and not joins


def _is_part(word: Word) -> bool:
    if word.is_name:
        return True
    if word.is_unspaced:  # most characters that are numbers are in names too
        return word.tags <= NOUNS | {Tag.NUMBER_WORD}
    if word.is_capitalised:
        return word.tags.isdisjoint(_NEVER)
    tags = word.tags - {Tag.OBSTACLE} if word.has(Tag.NAME_PART) else word.tags  # "old town"
    return word.text[:1].isalpha() and tags <= NOUNS


def _starts(text: Text, index: int) -> bool:
    word, following = text[index], text.beside(index, 1)
    if word.is_name:
        return True
    if word.glued and text[index - 1].is_numeral:
        return False  # the "rd" of "3rd"
    if word.is_numeral:
        return following.glued and following.is_unknown and len(following.text) >= _SHORTEST_BRAND
    if word.has(Tag.FAMILY) and text[index - 1].has(Tag.MINE) and following.is_unknown:
        return False  # "my son tom"
    if word.tags == {Tag.JOINER} and word.text.isalpha():
        return True  # "el paso"
    if following.is_capitalised and _is_part(following):
        if word.typed.islower() and not word.tags & NOUNS and not following.glued:
            return False  # "visiting Paris"
        if word.typed.istitle() and len(word.typed) > 1 and _may_open_a_name(word):
            return True  # "The Marcel", "Four Seasons"
    return _is_part(word)


def _may_open_a_name(word: Word) -> bool:
    if word.has(Tag.ARTICLE, Tag.DETERMINER, Tag.JOINER):
        return not word.has(Tag.PREPOSITION, Tag.MINE, Tag.THEIRS, Tag.SUBJECT)
    return word.has(Tag.THING, Tag.NUMBER_WORD) and word.tags.isdisjoint(_NEVER)


def _continuation(text: Text, span: range) -> int:
    """How many more words the name has for sure."""
    last, word = text[span.stop - 1], text.beside(span.stop - 1, 1)
    following = text.beside(span.stop, 1)
    if not word.text:
        return 0
    if word.glued or _is_part(word) or is_state(text, span.stop):
        return 1
    if word.has(Tag.STREET, Tag.NUMBERED) and (following.is_numeral or word.is_capitalised):
        return 1
    if word.is_numeral:
        is_inside = following.is_capitalised and following.is_unknown  # "iPhone 15 Pro"
        is_decade = last.is_capitalised and following.glued and following.text == "s"
        is_numbered = last.has(Tag.NUMBERED) or text.has(span, Tag.STREET)
        return int(is_inside or is_decade or (is_numbered and not following.has(Tag.THING)))
    if word.has(Tag.JOINER, Tag.AND) and not word.is_unspaced:
        size = 3 if following.has(Tag.ARTICLE, Tag.JOINER) else 2  # "de la Cruz"
        return size if _joins(text, span, span.stop + size - 1) else 0
    return 0


def _joins(text: Text, span: range, index: int) -> bool:
    """Whether the "of" or "and" after a name leads to more of it, at this word."""
    last, joiner, after = text[span.stop - 1], text[span.stop], text.beside(index - 1, 1)
    if joiner.has(Tag.AND) and text.beside(index, 1).has(Tag.COPULA, Tag.PLAIN):
        return False  # "Sam and Tom is coming too"
    if last.has_capital:
        return after.is_capitalised and _is_part(after)
    # Without capitals, "a sevilla de madrid" is two names, and so may any with "and" be.
    is_route = joiner.has(Tag.FROM) and text[span.start - 1].has(Tag.TO)
    is_pair = joiner.has(Tag.AND) and (not after.text.isascii() or index > span.stop + 1)
    return after.is_unknown and not is_route and not is_pair

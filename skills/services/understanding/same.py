"""A message that points to an earlier answer: "the same order", "as before"."""

from skills.services.answers import Locale
from skills.services.answers.sentences.clauses import Clause, Mood, clauses_of
from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.answers.sentences.text import Text

_LONGEST_MESSAGE = 200
_AGAINST = (Tag.NO, Tag.NEGATION, Tag.OTHER, Tag.WRONG, Tag.ALTERNATIVE, Tag.DOUBT, Tag.REMARK)
_UNSURE = (Mood.CHECK, Mood.CONDITION)
_HARMLESS = (*GRAMMAR, Tag.SAME, Tag.WISH, Tag.PRONOUN_ONE, Tag.THING, Tag.EMAIL, Tag.PHONE)


def means_the_same(text: str, locale: Locale, is_reply: bool = True) -> bool:
    """A reply stands for a yes, so it may say nothing else. An opening message may."""
    if len(text) > _LONGEST_MESSAGE:
        return False
    said = Text(text, locale.language)
    if any(word.is_numeral or word.text == "@" or word.has(*_AGAINST) for word in said.words):
        return False
    clauses = clauses_of(said)
    if is_reply and not all(_says_nothing_else(said, clause) for clause in clauses):
        return False
    return any(
        clause.mood not in _UNSURE and said[index].has(Tag.SAME) and not _describes(said, index)
        for clause in clauses
        for index in clause.span
    )


def _says_nothing_else(text: Text, clause: Clause) -> bool:
    """Any noun may follow "same"."""
    return clause.mood is Mood.STATEMENT and all(
        (text[index].has(*_HARMLESS) or text[index - 1].has(Tag.SAME))
        and not text[index].has(Tag.HEDGE, Tag.FAMILY)
        for index in clause.span
    )


def _describes(text: Text, index: int) -> bool:
    """As in "same day delivery"."""
    noun = text[index].phrase.stop
    following = text.beside(noun, 1)
    return text[noun].has(Tag.DATE) and (following.is_unknown or following.has(Tag.TO, Tag.PLAIN))

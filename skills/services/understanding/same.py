"""A message that points to an earlier answer: "the same order", "as before"."""

from skills.services.answers import Locale
from skills.services.answers.sentences.clauses import Mood, clauses_of
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text

_LONGEST_MESSAGE = 200
_AGAINST = (Tag.NO, Tag.NEGATION, Tag.OTHER, Tag.WRONG, Tag.ALTERNATIVE, Tag.DOUBT, Tag.REMARK)
_UNSURE = (Mood.QUESTION, Mood.CHECK, Mood.AVAILABILITY, Mood.CONDITION)


def means_the_same(text: str, locale: Locale) -> bool:
    if len(text) > _LONGEST_MESSAGE:
        return False
    said = Text(text, locale.language)
    if any(word.is_numeral or word.text == "@" or word.has(*_AGAINST) for word in said.words):
        return False
    return any(
        clause.mood not in _UNSURE and said[index].has(Tag.SAME) and not _describes(said, index)
        for clause in clauses_of(said)
        for index in clause.span
    )


def _describes(text: Text, index: int) -> bool:
    """As in "same day delivery"."""
    noun = text[index].phrase.stop
    following = text.beside(noun, 1)
    return text[noun].has(Tag.DATE) and bool(
        following.is_unknown or following.has(Tag.TO, Tag.PLAIN)
    )

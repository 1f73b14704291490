"""Messages that ask nothing. An encoder finds "yes" close to any article that starts with it."""

from skills.services.knowledge.words import subject_words
from skills.services.matcher.meaning.spelling import words_in
from skills.services.moves import find_move
from skills.services.text.normalising import normalise
from skills.services.text.tables import table_beside

_LISTS = table_beside(__file__, "small_talk.toml")
_WORDS = frozenset(words_in(normalise(" ".join(_LISTS.values()))))
_LONGEST = 200
# An article may well explain how to cancel, or how to reach a person.
_MAY_BE_ASKED = ("cancel", "human")


def is_small_talk(text: str) -> bool:
    if not any(map(str.isalnum, text)):
        return True
    if len(text) > _LONGEST:
        return False
    if (words := subject_words(text)) and _WORDS.issuperset(words):
        return True
    move = find_move(text)
    return move is not None and move.name not in _MAY_BE_ASKED

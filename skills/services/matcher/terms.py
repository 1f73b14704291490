"""Where a topic or keyword hits a text. Both are normalised."""

from collections.abc import Iterator

from skills.services.definition import KeywordMatch
from skills.services.text.normalising import occurrences
from skills.services.text.scripts import is_word_boundary, joins_words

_SHORT_WORD = 3


def starts_of(term: str, text: str, mode: KeywordMatch = "auto") -> Iterator[int]:
    return (start for start in occurrences(term, text) if hits_at(term, text, start, mode))


def hits_at(term: str, text: str, start: int, mode: KeywordMatch) -> bool:
    if mode == "substring":
        return True
    starts_word = is_word_boundary(text, start)
    ends_word = is_word_boundary(text, start + len(term))
    if mode == "word":
        return starts_word and ends_word
    may_go_on = sum(map(str.isalnum, term)) > _SHORT_WORD or joins_words(term[-1])
    return (starts_word or joins_words(term[0])) and (ends_word or may_go_on)

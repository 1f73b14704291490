"""Mends a message's typos from the examples' words: to a model, "insurence" is three syllables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from skills.services.matcher.contractions import is_negation
from skills.services.matcher.meaning.english import english_words

_LONGEST_TEXT = 2_000
# In other scripts one character can be a whole word, such as "not".
_LATIN_WORD = regex.compile(r"\b\p{Latin}{4,40}\b(?!['’]t)")
# A shorter word is one letter from too many others.
_LONG_WORD = re.compile(r"\b[^\W\d_]{5,40}\b(?!['’])")


def words_of(texts: Iterable[str]) -> list[str]:
    """The commonest first."""
    counts = Counter(word for text in texts for word in _LATIN_WORD.findall(text.lower()))
    return [word for word, _ in counts.most_common()]


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self._words, self._english = frozenset(words), english_words()
        # A first letter is seldom mistyped, and often matters: "deactivate", "reactivate".
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._by_initial[word[0]].append(word)

    def mend(self, text: str, is_a_word: Callable[[str], bool]) -> str:
        """Replaces what is no word, and is one slip from an English word of this vocabulary."""

        def mended(found: re.Match[str]) -> str:
            typed = found[0].lower()
            # "leaking" is one letter from "leaving", and "wasnt" from "want".
            if typed in self._words or typed in self._english or is_negation(typed):
                return found[0]
            meant = self._one_slip_from(typed)
            return meant if meant and not is_a_word(typed) else found[0]

        return _LONG_WORD.sub(mended, text[:_LONGEST_TEXT]) + text[_LONGEST_TEXT:]

    def _one_slip_from(self, typed: str) -> str | None:
        choices = self._by_initial.get(typed[0], ())
        near = extractOne(typed, choices, scorer=OSA.distance, score_cutoff=1)
        # In another language, a typo cannot be told from a word.
        return near[0] if near and near[0] in self._english else None

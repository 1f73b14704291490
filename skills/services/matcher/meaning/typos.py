"""Mends a message's typos from the examples' words: to a model, "insurence" is three syllables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

_LONGEST_TEXT = 2_000
# In other scripts one character can be a whole word, such as "not".
_LATIN_WORD = regex.compile(r"\b\p{Latin}{4,40}\b(?!['’]t)")
# A shorter word is one letter from too many others.
_LONG_WORD = re.compile(r"\b[^\W\d_]{5,40}\b(?!['’])")
# "wasnt" is one letter from "want", and "arent" from "agent".
_NEGATION = re.compile(r"(are|was|were|has|have|had|did|does|could|would|should|must|need)nt")


def words_of(texts: Iterable[str]) -> list[str]:
    """The commonest first."""
    counts = Counter(word for text in texts for word in _LATIN_WORD.findall(text.lower()))
    return [word for word, _ in counts.most_common()]


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self._words = frozenset(words)
        # A first letter is seldom mistyped, and often matters: "deactivate", "reactivate".
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._by_initial[word[0]].append(word)

    def mend(self, text: str, is_a_word: Callable[[str], bool]) -> str:
        """Replaces what is no word, and is one slip from a word of this vocabulary."""

        def mended(found: re.Match[str]) -> str:
            if (typed := found[0].lower()) in self._words:
                return found[0]
            choices = self._by_initial.get(typed[0], ())
            near = extractOne(typed, choices, scorer=OSA.distance, score_cutoff=1)
            if near is None or _NEGATION.fullmatch(typed) or is_a_word(typed):
                return found[0]
            return near[0]

        return _LONG_WORD.sub(mended, text[:_LONGEST_TEXT]) + text[_LONGEST_TEXT:]

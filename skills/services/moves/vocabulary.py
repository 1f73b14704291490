"""The words that moves are made of, and the ways in which they are mistyped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from skills.services.text.normalising import normalise

BREAK, UNKNOWN = ",", "x"  # the symbols of punctuation, and of any other word
_FIRST_SYMBOL = 0x100
_HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+(?:['’`ʼ@][^\W{_HAN}]+)*")
_APOSTROPHE = re.compile("['`ʼ]")
_STRETCHED = re.compile(r"(.)\1\1|(.)\2$")
_RUN = re.compile(r"(.)\1+")
_LONGEST_WORD = 30
_SHORTEST_PAIR = 6


class Vocabulary:
    def __init__(self, spellings: Iterable[Mapping[str, str]]) -> None:
        lists: dict[str, list[str]] = defaultdict(list)
        for spelling in spellings:
            for name, words in spelling.items():
                lists[name] += normalise(words).split()
        self._prefixes = tuple(lists["prefixes"])
        self._lookalikes = frozenset(lists["lookalikes"])
        self._mistyped: dict[str, list[str]] = {}  # by first letter, which is seldom wrong
        for word in lists["mistyped"]:
            self._mistyped.setdefault(word[0], []).append(word)
        self._symbols: dict[str, str] = {}
        self._unstretched: dict[str, str] = {}
        self._learnt: dict[str, str] = {}

    def learn(self, written: str) -> str:
        """The symbols of a word of the grammar: one, or in Chinese one for each character."""
        if written not in self._learnt:
            words = WORD.findall(_APOSTROPHE.sub("", normalise(written)))
            for word in words:
                self._symbols.setdefault(word, chr(_FIRST_SYMBOL + len(self._symbols)))
                self._unstretched.setdefault(_RUN.sub(r"\1", word), word)
            self._learnt[written] = "".join(self._symbols[word] for word in words)
        return self._learnt[written]

    def symbol_of(self, word: str) -> str:
        if symbol := self._symbols.get(word if word.isalpha() else _APOSTROPHE.sub("", word)):
            return symbol
        if word.startswith(self._prefixes):
            for prefix in filter(word.startswith, self._prefixes):
                if symbol := self._symbols.get(word.removeprefix(prefix)):
                    return symbol
        return UNKNOWN

    def mended(self, word: str) -> str:
        """What was meant by a normalised word, if that is known; otherwise the word."""
        if word in self._symbols or word in self._lookalikes or not word.isalpha():
            return word
        if _STRETCHED.search(word) and (meant := self._unstretched.get(_RUN.sub(r"\1", word))):
            return meant
        if not 3 < len(word) <= _LONGEST_WORD:
            return word
        alike = self._mistyped.get(word[0], ())
        near = extractOne(word, alike, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else self._parted(word)

    def _parted(self, word: str) -> str:
        """Two known words with no space between them, as in "thankyou"."""
        if len(word) >= _SHORTEST_PAIR and word.isascii():
            for at in range(1, len(word) - 1):
                if word[:at] in self._symbols and word[at:] in self._symbols:
                    return f"{word[:at]} {word[at:]}"
        return word

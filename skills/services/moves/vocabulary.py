"""The words that moves are made of, and the ways in which they are mistyped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from skills.services.text.normalising import normalise

# The symbols of punctuation, of a word with a digit or an @, and of any other unknown word.
BREAK, NUMBER, UNKNOWN = ",", "0", "x"
_FIRST_SYMBOL = 0x100
HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['’`ʼ@][^\W{HAN}]+)*")
_CHINESE = re.compile(f"[{HAN}]")
_APOSTROPHE = re.compile("['`ʼ]")
_STRETCHED = re.compile(r"(.)\1\1")
_RUN = re.compile(r"(.)\1+")


class Vocabulary:
    def __init__(self, spellings: Iterable[Mapping[str, str]]) -> None:
        lists: dict[str, list[str]] = defaultdict(list)
        self._slips: dict[str, str] = {}
        for spelling in spellings:
            own = {name: normalise(words).split() for name, words in spelling.items()}
            self._slips |= _slips(own)
            for name, words in own.items():
                lists[name] += words
        self._prefixes = tuple(lists["prefixes"])
        self._lookalikes = frozenset(lists["lookalikes"])
        self._long: dict[str, list[str]] = {}  # by first letter, which is seldom wrong
        for word in lists["long"]:
            self._long.setdefault(word[0], []).append(word)
        self._symbols: dict[str, str] = {}
        self._unstretched: dict[str, str] = {}
        self._learnt: dict[str, str] = {}

    def learn(self, written: str) -> str:
        """The symbols of a word of the grammar: one, or in Chinese one for each character."""
        if written not in self._learnt:
            # Chinese is listed in its normal form, since normalising it loads a large table.
            normal = written if _CHINESE.match(written) else normalise(written)
            words = WORD.findall(_APOSTROPHE.sub("", normal))
            for word in words:
                self._symbols.setdefault(word, chr(_FIRST_SYMBOL + len(self._symbols)))
                self._unstretched.setdefault(_RUN.sub(r"\1", word), word)
            self._learnt[written] = "".join(self._symbols[word] for word in words)
        return self._learnt[written]

    def symbol_of(self, word: str) -> str:
        if not word.isalpha():
            word = _APOSTROPHE.sub("", word)
        if symbol := self._symbols.get(word):
            return symbol
        if word.startswith(self._prefixes) and word not in self._lookalikes:
            for prefix in filter(word.startswith, self._prefixes):
                if symbol := self._symbols.get(word.removeprefix(prefix)):
                    return symbol
        return UNKNOWN if word.isalpha() else NUMBER

    def mended(self, word: str) -> str:
        """What was meant by a normalised word, if that is known; otherwise the word."""
        if word in self._symbols or word in self._lookalikes or not word.isalpha():
            return word
        if word in self._slips:
            return self._slips[word]
        if _STRETCHED.search(word):
            return self._unstretched.get(_RUN.sub(r"\1", word), word)
        alike = self._long.get(word[0])
        near = alike and extractOne(word, alike, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word


def _slips(lists: Mapping[str, list[str]]) -> dict[str, str]:
    """What one language's listed slips stand for."""
    short, joiners = lists.get("short", []), lists.get("joiners", [])
    slips = {slip: word for word in short for slip in _swapped_or_doubled(word)}
    for word in short + lists.get("long", []):
        for joiner in joiners:
            slips |= {joiner + word: f"{joiner} {word}", word + joiner: f"{word} {joiner}"}
    return slips


def _swapped_or_doubled(word: str) -> Iterator[str]:
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    yield word + word[-1]

"""What normalising cannot settle alone: hyphens that come and go, and marks that were typed.

"dua" may be "dứa" or "dừa", since people leave marks out. But "dừa" is never "dứa".
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import TypeVar

import regex

from skills.services.text.normalising import normalise, occurrences, plain
from skills.services.text.scripts import is_word_boundary, joins_words

K = TypeVar("K")
Marks = tuple[frozenset[str], ...]  # of each letter of a word

_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{Mn}]*")
_INNER_HYPHEN = regex.compile(r"(?<=[\p{L}\p{M}])-(?=\p{L})")
_STROKE = "\u0335"


def caseless(text: str) -> str:
    """With every mark kept. The dot of a capital İ is none."""
    return text.lower() if text.isascii() else plain(text).casefold().replace("i\u0307", "i")


def unhyphenated(text: str) -> str:
    """Without the hyphen of "e-mail"."""
    return _INNER_HYPHEN.sub("", text)


class Typed:
    """A text as it was typed, to compare its marks with those of words that an author wrote."""

    def __init__(self, text: str) -> None:
        self._text = text

    def contradicts(self, written: str) -> bool:
        """Whether it has one of those words only with other marks on a marked letter."""
        if written.isascii() or self._text.isascii():
            return False
        return any(
            word in self._words and not any(_fit(typed, marks) for typed in self._words[word])
            for word, marks in map(_marked, _LATIN_WORD.findall(caseless(written)))
        )

    def best_spelt(self, names: Mapping[K, Iterable[str]]) -> set[K]:
        """Of things whose names normalise alike: those typed exactly, else those it may mean."""
        exact = {key for key in names if any(map(self._has_exactly, names[key]))}
        return exact or {key for key in names if not any(map(self.contradicts, names[key]))}

    def _has_exactly(self, name: str) -> bool:
        name, text = caseless(name), self._caseless
        return any(
            _is_edge(text, start) and _is_edge(text, start + len(name))
            for start in occurrences(name, text)
        )

    @cached_property
    def _caseless(self) -> str:
        return caseless(self._text)

    @cached_property
    def _words(self) -> dict[str, set[Marks]]:
        words = defaultdict(set)
        for word, marks in map(_marked, set(_LATIN_WORD.findall(self._caseless))):
            words[word].add(marks)
        return dict(words)


def is_same_text(left: str, right: str) -> bool:
    """Whether they are two spellings of one text. An address has only one."""
    if caseless(left) == caseless(right):
        return True
    if "@" in left or _as_words(left) != _as_words(right):
        return False
    return not Typed(left).contradicts(right) and not Typed(right).contradicts(left)


def has_text(whole: str, part: str) -> bool:
    """Whether `whole` contains any spelling of `part`."""
    if caseless(part) in caseless(whole):
        return True
    words, text = _as_words(part), normalise(whole)
    is_found = bool(words) and (words in text or words in unhyphenated(text))
    return is_found and not Typed(whole).contradicts(part)


@lru_cache(maxsize=4_096)
def marks_on(letter: str) -> frozenset[str]:
    """Those that normalising takes from a Latin letter."""
    parts = unicodedata.normalize("NFD", caseless(letter))
    return frozenset(parts[1:] + (_STROKE if parts.startswith(tuple("đłøħ")) else ""))


def _as_words(text: str) -> str:
    """A code's hyphens are part of it."""
    text = normalise(text)
    return text if re.search("[0-9@/_]", text) else unhyphenated(text)


def _marked(word: str) -> tuple[str, Marks]:
    return normalise(word), tuple(map(marks_on, regex.findall(r"\X", word)))


def _fit(typed: Marks, written: Marks) -> bool:
    return all(not its or put <= its for put, its in zip(typed, written, strict=False))


def _is_edge(text: str, position: int) -> bool:
    return is_word_boundary(text, position) or joins_words(text[position])

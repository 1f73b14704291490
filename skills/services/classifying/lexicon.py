"""The word tables in `languages/`, of which `en.toml` explains the notation."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from skills.services.text.normalising import normalise

# A Chinese character, a word, or a mark. An apostrophe parts words, but not "don't".
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+(?:'t\b)?|:'?-?[()](?!\w)|[^\w\s'\"-]")
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_QUESTION_MARKS = frozenset("?؟")
_STOPS = _QUESTION_MARKS | frozenset(".,;!،؛。")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_SHORTEST_STEM, _LONGEST_STEM = 3, 16

Phrase = tuple[str, ...]


class Lexicon:
    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self._prefixes = [each for table in tables for each in table.pop("prefixes", ())]
        entries = [
            (kind, normalise(entry))
            for table in tables
            for kind, listed in table.items()
            for entry in listed.split(",")
            if entry.strip()
        ]
        self._stems = {stem for _, entry in entries for stem in re.findall(r"(\w+)\*", entry)}
        self._stem_starts = {stem[:_SHORTEST_STEM] for stem in self._stems}
        spelt = [(kind, _TOKEN.findall(entry.replace("*", ""))) for kind, entry in entries]
        self._words = {word for _, words in spelt for word in words}
        self._kinds = {tuple(words): kind for kind, words in spelt}
        # A word that is spelt out in a phrase still means, alone, what its stem does.
        for word in self._words:
            if kind := self._kinds.get((self._stem(word) or "",)):
                self._kinds.setdefault((word,), kind)
        self._longest: dict[str, int] = {}
        for phrase in sorted(self._kinds, key=len):
            self._longest[phrase[0]] = len(phrase)

    def kinds_in(self, text: str) -> Iterator[str | None]:
        """The list that each phrase is in, the longest first, and None for each other word."""
        words = tuple(map(self._listed_as, _TOKEN.findall(normalise(text.replace("\n", ".")))))
        start = 0
        while start < len(words):
            ends = range(start + self._longest.get(words[start], 0), start, -1)
            end = next((end for end in ends if words[start:end] in self._kinds), start + 1)
            if words[start] in _QUESTION_MARKS:
                yield "requests"
            yield "stops" if words[start] in _STOPS else self._kinds.get(words[start:end])
            start = end

    def _listed_as(self, word: str) -> str:
        for form in self._forms(word):
            if listed := form if form in self._words else self._stem(form):
                return listed
        return word

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        if _STRETCHED.search(word):
            yield _STRETCHED.sub(r"\1\1", word)
            yield (word := _STRETCHED.sub(r"\1", word))
        if not word.isascii():
            bare = (word.removeprefix(each) for each in self._prefixes if word.startswith(each))
            yield from (each for each in bare if len(each) > 1)

    def _stem(self, word: str) -> str | None:
        if word[:_SHORTEST_STEM] not in self._stem_starts:
            return None
        sizes = range(min(len(word), _LONGEST_STEM), _SHORTEST_STEM - 1, -1)
        return next((word[:size] for size in sizes if word[:size] in self._stems), None)


def lexicon_for(text: str) -> Lexicon:
    """Of every language at once, as customers mix them. Chinese is slow to load, so it waits."""
    return _lexicon(with_chinese=bool(_CHINESE.search(text)))


@cache
def _lexicon(*, with_chinese: bool) -> Lexicon:
    paths = sorted((files(__package__) / "languages").iterdir(), key=lambda path: path.name)
    wanted = (path for path in paths if with_chinese or path.name != "zh.toml")
    return Lexicon([tomllib.loads(path.read_text(encoding="utf-8")) for path in wanted])

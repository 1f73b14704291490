"""The word tables in `languages/`, of which `en.toml` explains the notation."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from skills.services.text.caching import built_once
from skills.services.text.normalising import normalise

# A Chinese character, a word, or a mark. An apostrophe parts words, but not "don't".
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+(?:'t\b)?|:'?-?[()](?!\w)|[^\w\s'\"-]")
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_ARABIC = re.compile(r"[\u0600-\u06ff\ufb50-\ufefc]")
_QUESTION_MARKS = frozenset("?؟")
_STOPS = _QUESTION_MARKS | frozenset(".,;!،؛。")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_SHORTEST_STEM, _LONGEST_STEM = 3, 16

Phrase = tuple[str, ...]


class Lexicon:
    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self._prefixes = tuple(each for table in tables for each in table.pop("prefixes", ()))
        self._joined = [each for table in tables for each in table.pop("joined", ())]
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
        tokens = _TOKEN.findall(normalise(text.replace("\n", ".")))
        words = tuple(word for token in tokens for word in self._words_of(token))
        start = 0
        while start < len(words):
            ends = range(start + self._longest.get(words[start], 0), start, -1)
            end = next((end for end in ends if words[start:end] in self._kinds), start + 1)
            if words[start] in _QUESTION_MARKS:
                yield "requests"
            yield "stops" if words[start] in _STOPS else self._kinds.get(words[start:end])
            start = end

    def _words_of(self, token: str) -> Phrase:
        if listed := self._listed_as(token):
            return (listed,)
        for negation in filter(token.startswith, self._joined):
            rest = token.removeprefix(negation)
            if len(rest) > _SHORTEST_STEM and (listed := self._listed_as(rest)):
                return self._listed_as(negation) or negation, listed
        return (token,)

    def _listed_as(self, word: str) -> str | None:
        for form in self._forms(word):
            if listed := form if form in self._words else self._stem(form):
                return listed
        return None

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        if _STRETCHED.search(word):
            yield _STRETCHED.sub(r"\1\1", word)
            yield (word := _STRETCHED.sub(r"\1", word))
        if word.startswith(self._prefixes):
            bare = (word.removeprefix(each) for each in self._prefixes if word.startswith(each))
            yield from (each for each in bare if len(each) > 1)

    def _stem(self, word: str) -> str | None:
        if word[:_SHORTEST_STEM] not in self._stem_starts:
            return None
        sizes = range(min(len(word), _LONGEST_STEM), _SHORTEST_STEM - 1, -1)
        return next((word[:size] for size in sizes if word[:size] in self._stems), None)


def count_words(text: str) -> float:
    """A Chinese character is half a word."""
    return len(text.split()) + (0 if text.isascii() else len(_CHINESE.findall(text)) / 2)


def lexicon_for(text: str) -> Lexicon:
    """Of every language at once, as customers mix them. A table waits for its script to be met."""
    return _lexicon(
        with_arabic=bool(_ARABIC.search(text)), with_chinese=bool(_CHINESE.search(text))
    )


@built_once
def _lexicon(*, with_arabic: bool, with_chinese: bool) -> Lexicon:
    paths = sorted((files(__package__) / "languages").iterdir(), key=lambda path: path.name)
    is_wanted = {"ar.toml": with_arabic, "zh.toml": with_chinese}
    wanted = (path for path in paths if is_wanted.get(path.name, True))
    return Lexicon([tomllib.loads(path.read_text(encoding="utf-8")) for path in wanted])

"""Finds the phrases of word tables in an answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from skills.services.answers.locale import Locale
from skills.services.answers.tokens import Token, words_of
from skills.services.answers.words import known_languages, word_table, words_in_all_languages
from skills.services.text.language import base_language

Meaning = TypeVar("Meaning")
Phrase = tuple[str, ...]

# What is left of a shorter word without its first letter is too often another word.
_SHORTEST_STEM = 3
# "thats" is "that's", but "well" is not "we'll".
_SHORTEST_WITHOUT_APOSTROPHE = 5


class Common(StrEnum):
    """The lists of `common.toml`, and of each table in `remainder.toml`."""

    COURTESY = "courtesies"
    FILLER = "fillers"
    LEAD = "leads"
    PROPOSAL = "proposals"
    VERB = "verbs"
    ASIDE = "asides"
    NEGATION = "negations"
    QUESTION = "questions"
    DOUBT = "doubts"


class Found(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meaning: Meaning | None


class Lexicon(Generic[Meaning]):
    def __init__(self, meanings: Mapping[Phrase, Meaning]) -> None:
        self._vocabulary = {word for phrase in meanings for word in phrase}
        self._trie: dict[str | None, Any] = {}
        for phrase, meaning in meanings.items():
            node = self._trie
            for word in phrase:
                node = node.setdefault(word, {})
            node[None] = meaning

    def search(self, tokens: Sequence[Token]) -> Iterator[Found[Meaning]]:
        """The longest phrase at each token, overlapping or not, whatever the punctuation."""
        words = [self._known_form(token.text) for token in tokens]
        found = (self._longest(words, start, len(words)) for start in range(len(words)))
        return (each for each in found if each.meaning is not None)

    def read(self, tokens: Sequence[Token]) -> list[Found[Meaning]]:
        """All of the text, as phrases within clauses and unknown tokens, which mean None."""
        words = [self._known_form(token.text) for token in tokens]
        clause_ends = {token.clause: index + 1 for index, token in enumerate(tokens)}
        found, start = [], 0
        while start < len(words):
            found.append(self._longest(words, start, clause_ends[tokens[start].clause]))
            start = found[-1].end
        return found

    def _longest(self, words: list[str], start: int, stop: int) -> Found[Meaning]:
        node, end, meaning = self._trie, start + 1, None
        for index in range(start, stop):
            if words[index] not in node:
                break
            node = node[words[index]]
            if None in node:
                end, meaning = index + 1, node[None]
        return Found(start, end, meaning)

    def _known_form(self, word: str) -> str:
        if word in self._vocabulary:
            return word
        stems = (*_stems(word, "prefixes"), *_stems(word, "articles"))
        return next((stem for stem in stems if stem in self._vocabulary), word)


def without_article(word: str) -> str:
    return next(_stems(word, "articles"), word)


def stem(word: str) -> str:
    """Enough to know a question's word again in its answer: "lamps", "lamp"; "leaving", "leave"."""
    word = without_article(word)
    for suffix in words_in_all_languages("common", "suffixes"):
        if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_STEM:
            return word.removesuffix(suffix)
    return word


def table_language(locale: Locale) -> str | None:
    """The turn's language, if it has word tables."""
    language = base_language(locale.language)
    return language if language in known_languages() else None


def phrases_of(table: Mapping[str, Any], kinds: Iterable[StrEnum]) -> dict[Phrase, Any]:
    """The phrases in a table's lists, each meaning the kind that its list is named after."""
    phrases = {words_of(phrase): kind for kind in kinds for phrase in table.get(kind, [])}
    hurried = {tuple(w.replace("'", "") for w in phrase): kind for phrase, kind in phrases.items()}
    long_enough = (each for each in hurried if len("".join(each)) >= _SHORTEST_WITHOUT_APOSTROPHE)
    return {phrase: hurried[phrase] for phrase in long_enough} | phrases


def merged(
    first: str | None, meanings_in: Callable[[str], Mapping[Phrase, Meaning]], disputed: Meaning
) -> Lexicon[Meaning]:
    """Every language's phrases, since the turn's is a guess and people mix them.

    Where languages disagree on a phrase, `first` decides; if it has no say, it means `disputed`.
    """
    meanings: dict[Phrase, Meaning] = {}
    for language in known_languages():
        for phrase, meaning in meanings_in(language).items():
            meanings[phrase] = meaning if meanings.get(phrase, meaning) == meaning else disputed
    return Lexicon({**meanings, **(meanings_in(first) if first else {})})


@cache
def common_words(language: str) -> dict[Phrase, Common]:
    return phrases_of(word_table(language, "common"), Common)


def _stems(word: str, kind: str) -> Iterator[str]:
    """The word without each thing that any language writes onto the front of one."""
    for prefix in words_in_all_languages("common", kind):
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST_STEM:
            yield word.removeprefix(prefix)

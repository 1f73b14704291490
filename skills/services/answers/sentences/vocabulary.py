"""`sentences.toml`, compiled."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import Any

import regex

from skills.services.answers.dates.phrases import spellings
from skills.services.answers.lexicon import Lexicon, Phrase, without_article
from skills.services.answers.sentences.tags import Tag, Tags
from skills.services.answers.things import Family, Thing, things_in
from skills.services.answers.tokens import LETTERS
from skills.services.answers.words import known_languages, word_table
from skills.services.text.caching import built_once
from skills.services.text.normalising import normalise
from skills.services.text.scripts import script_of

PIECE = regex.compile(
    rf"""
      (?P<word> (?:(?<![\w-])-)? \d++ (?:[.,:/٫٬-]\d++)*+
              | (?i:[cdjlmnst]|qu|jusqu)['’](?=[\p{{L}}\s]|$)
              | {LETTERS} (?:['’]{LETTERS})*+
              | [\p{{L}}\p{{Sc}}\p{{Sm}}\#&%/@] )
    | (?P<stop> [.!?\n؟。] )
    | (?P<pause> [,;:¡¿،؛、()—–] | (?<=\s)-+(?=\s) )
    """,
    regex.V1 | regex.VERBOSE,
)
_FAMILIES = (Family.COUNT, Family.CURRENCY, Family.MEASURE, Family.REFERENCE)
_SHORTEST_STEM = 3
_HEAD_START = 1.5  # words


class Vocabulary:
    """The words of one language in Latin letters, and of all that have other scripts."""

    def __init__(self, language: str) -> None:
        self.languages = [language, *_languages(in_latin=False)]
        tags: dict[Phrase, set[Tag]] = defaultdict(set)
        things: dict[Phrase, Thing] = {}
        for each in self.languages:
            for phrase, its_tags in _tags_in(each).items():
                tags[phrase] |= its_tags
            things |= things_in(each, _FAMILIES)
        # "A room for" counts people, but its words are still a room and a preposition.
        things = {
            key: each for key, each in things.items() if Tag.FOR not in tags.get(key[-1:], ())
        }
        tables = [word_table(each, "sentences") for each in self.languages]
        listed = (each for table in tables for each in table["tags"].get(Tag.NAME, []))
        self.names = {spelling for each in listed for spelling in spellings(each)}
        self.words_in_phrases = {word for phrase in tags for word in phrase}
        self.words = {phrase[0] for phrase in [*tags, *things] if len(phrase) == 1}
        self.tags: Lexicon[Tags] = Lexicon({key: frozenset(value) for key, value in tags.items()})
        self.things = Lexicon(things)
        self._tags, self._things = tags, things
        tables = [table.get("spelling", {}) for table in tables]
        self.endings = _listed(tables, "endings")
        self.verb_endings = _listed(tables, "verb_endings")
        self.infinitive_endings = _listed(tables, "infinitive_endings")
        self.abbreviations = _listed(tables, "abbreviations")
        self.prefixes = _paired(tables, "prefixes")
        self._duals = _paired(tables, "duals")

    def tags_of(self, word: str) -> Collection[Tag]:
        return self._tags.get((word,), ())

    def is_thing(self, word: str) -> bool:
        return (word,) in self._things or self.dual_of(word) is not None

    def dual_of(self, word: str) -> Thing | None:
        """The thing of which the word names two."""
        ends = ((dual, single) for dual, single in self._duals.items() if word.endswith(dual))
        found = (self._things.get((word.removesuffix(dual) + single,)) for dual, single in ends)
        return next(filter(None, found), None)

    def stem(self, word: str) -> str:
        """Enough to know a question's word again in another form."""
        word = without_article(word).removesuffix("'s")
        stems = (word.removesuffix(ending) for ending in self.endings if word.endswith(ending))
        return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM), word)


vocabulary_of = built_once(Vocabulary)


def latin_language_of(words: list[str], expected: str) -> str:
    """The expected one, unless another knows clearly more of the words."""
    latin = _languages(in_latin=True)
    expected = expected if expected in latin else "en"

    def known(language: str) -> float:
        vocabulary = _words_in(language)
        return sum(word in vocabulary for word in words) + _HEAD_START * (language == expected)

    can_be_overtaken = len(words) > known(expected)  # otherwise the others need not be loaded
    return max(latin, key=known) if can_be_overtaken else expected


@cache
def _languages(in_latin: bool) -> list[str]:
    """Those that have the table, by the script of their word for no."""
    tables = {each: word_table(each, "sentences") for each in known_languages()}
    scripts = {
        each: script_of(table["tags"]["no"][0][0]) for each, table in tables.items() if table
    }
    return [each for each, script in scripts.items() if (script == "Latin") == in_latin]


@lru_cache(maxsize=4096)
def folded(word: str) -> str:
    return normalise(word)


@cache
def _words_in(language: str) -> set[str]:
    phrases = (key for key, tags in _tags_in(language).items() if tags != {Tag.JOINER})
    return {word for phrase in phrases for word in phrase}


@built_once
def _tags_in(language: str) -> dict[Phrase, set[Tag]]:
    tags: dict[Phrase, set[Tag]] = defaultdict(set)
    for tag, shorthand in _entries(language):
        for spelling in spellings(shorthand):
            found = PIECE.finditer(spelling)
            tags[tuple(folded(each[0]) for each in found if each["word"])].add(tag)
    hurried = {tuple(word.replace("'", "") for word in key): value for key, value in tags.items()}
    return {phrase: its_tags for phrase, its_tags in (hurried | tags).items() if phrase}


def _entries(language: str) -> Iterator[tuple[Tag, str]]:
    for name, shorthands in word_table(language, "sentences").get("tags", {}).items():
        yield from ((Tag(name), shorthand) for shorthand in shorthands)
    words = word_table(language, "dates").get("words", {})
    days = [*words.get("weekday", []), *words.get("days", {}).values()]
    yield from ((Tag.DAY, each) for each in days)
    yield from ((Tag.WEEKDAY, each) for each in words.get("weekday", []))
    yield from ((Tag.MONTH, each) for each in words.get("month", []))
    halves = word_table(language, "times").get("words", {}).get("meridiem", {})
    yield from ((Tag.MERIDIEM, each) for each in halves.values())
    numbers = word_table(language, "number")
    for table in ("cardinals", "scales"):
        yield from ((Tag.NUMBER_WORD, "|".join(each)) for each in numbers.get(table, {}).values())


def _listed(tables: list[dict[str, Any]], key: str) -> tuple[str, ...]:
    return tuple(normalise(word) for table in tables for word in table.get(key, []))


def _paired(tables: list[dict[str, Any]], key: str) -> dict[str, str]:
    pairs = (pair for table in tables for pair in table.get(key, {}).items())
    return {normalise(written): normalise(meant) for written, meant in pairs}

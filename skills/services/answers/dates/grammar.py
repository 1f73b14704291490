"""A language's `dates.toml` and `times.toml`, compiled. An answer is a row of their forms.

`[forms]` has a list for each `Form`. `[words]` fills the forms' slots: a list counts from 1, and a
table's keys are its values.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from skills.services.answers.dates.phrases import Trie, Words, spellings, split
from skills.services.answers.dates.resolve import Facts
from skills.services.answers.dates.slots import Slots
from skills.services.answers.words import known_languages, word_table
from skills.services.text.caching import built_once


class Form(StrEnum):
    DATE = "date"
    TIME = "time"
    BARE_TIME = "bare_time"  # a time only to someone who was asked for one: "7"
    HALF_OF_DAY = "half_of_day"  # a reply to "morning or evening?"
    STRETCH = "stretch"  # of a day, which may stand beside a date: "after 5pm"
    IGNORED = "ignored"
    UNCLEAR = "unclear"  # has the question asked again


class Wanted(NamedTuple):
    """What a reader makes of each form. It allows no others."""

    read: frozenset[Form]
    skipped: frozenset[Form]


DATE = Wanted(frozenset({Form.DATE}), frozenset({Form.TIME, Form.STRETCH, Form.IGNORED}))


class Span(NamedTuple):
    start: int
    end: int
    readings: list[Facts]


_IN_EVERY_LANGUAGE = {
    Form.DATE: ["{numeric}"],
    Form.TIME: ["[t|@] {clock}"],
    Form.BARE_TIME: ["{hour}", "{digital}"],
    Form.HALF_OF_DAY: ["{meridiem}", "{period}", "{side_of_noon}"],
    Form.IGNORED: ["👍|🙏|🙂|😊|😀|👌|✅|📅"],
}
_SLOT = re.compile(r"(\{\w+\})")


class Grammar:
    def __init__(self, *tables: dict[str, Any]) -> None:
        self._slots = Slots([table.get("words", {}) for table in tables])
        self._forms: Trie[Form] = Trie()
        for lists in [_IN_EVERY_LANGUAGE, *(table.get("forms", {}) for table in tables)]:
            for kind, shorthands in lists.items():
                for form in (form for each in shorthands for form in spellings(each)):
                    self._forms.add(_split_form(form), Form(kind))
        self._first_words = {*self._forms.children, *self._slots.first_words()}

    def read(self, words: Words, region: str | None, wanted: Wanted = DATE) -> list[Facts]:
        """What the words may say; nothing if any is left over.

        The longest form after which the rest can be read wins, so the Spanish "por la mañana"
        is a time of day and never "tomorrow".
        """

        @cache
        def read_from(start: int) -> list[Facts]:
            if start == len(words):
                return [{}]
            found = self._at(words, start, region, wanted)
            for longest in sorted({end for end, _ in found}, reverse=True):
                if rests := read_from(longest):
                    heads = [facts for end, facts in found if end == longest]
                    return joined_readings(heads, rests)
            return []

        return list(read_from(0))

    def search(self, words: Words, region: str | None, wanted: Wanted) -> list[Span]:
        """The forms among other words: those that cover the most, and then the fewest."""
        wanted = wanted._replace(skipped=wanted.skipped - {Form.IGNORED})
        best_from: dict[int, list[Span]] = {len(words): []}
        for start in reversed(range(len(words))):
            found = self._at(words, start, region, wanted)
            rows = [
                [Span(start, end, [facts for at, facts in found if at == end]), *best_from[end]]
                for end in sorted(dict(found), reverse=True)
            ]
            best_from[start] = max([*rows, best_from[start + 1]], key=_coverage)
        return best_from[0]

    def forms_at(
        self, words: Words, start: int, region: str | None
    ) -> Iterator[tuple[int, Form, Facts]]:
        """Each form that begins at `start`: its end, its kind and what it states."""
        word = words[start]
        if word in self._first_words or word[0].isdecimal():
            yield from self._match(self._forms, words, start, region, {})

    def _at(
        self, words: Words, start: int, region: str | None, wanted: Wanted
    ) -> list[tuple[int, Facts]]:
        """Words that are read are not skipped too: "tonight" says which 7 o'clock is meant."""
        found = list(self.forms_at(words, start, region))
        read = [(end, facts) for end, kind, facts in found if kind in wanted.read]
        skipped = {end for end, kind, _ in found if kind in wanted.skipped} - dict(read).keys()
        unclear = [(end, Facts(unclear=True)) for end, kind, _ in found if kind is Form.UNCLEAR]
        return [*read, *((end, {}) for end in skipped), *unclear]

    def _match(
        self, node: Trie[Form], words: Words, start: int, region: str | None, facts: Facts
    ) -> Iterator[tuple[int, Form, Facts]]:
        for kind in node.values:
            yield start, kind, facts
        if start == len(words):
            return
        if child := node.children.get(words[start]):
            yield from self._match(child, words, start + 1, region, facts)
        for slot, child in _slots_of(node):
            for end, more in self._slots.find(slot, words, start, region):
                yield from self._match(child, words, end, region, _joined(facts, more))


def joined_readings(readings: list[Facts], following: list[Facts]) -> list[Facts]:
    joined = (_joined(facts, more) for facts in readings for more in following)
    return list({frozenset(facts.items()): facts for facts in joined}.values())


def grammar_of(language: str) -> Grammar:
    """A language without tables reads dates and times in digits."""
    return _compiled(language if language in known_languages() else None)


@built_once
def _compiled(language: str | None) -> Grammar:
    return (
        Grammar(word_table(language, "dates"), word_table(language, "times"))
        if language
        else Grammar()
    )


@cache
def _slots_of(node: Trie[Form]) -> list[tuple[str, Trie[Form]]]:
    return [(part[1:-1], child) for part, child in node.children.items() if _SLOT.match(part)]


def _coverage(spans: list[Span]) -> tuple[int, int]:
    return sum(span.end - span.start for span in spans), -len(spans)


def _split_form(form: str) -> Words:
    parts = _SLOT.split(form)
    return tuple(word for part in parts for word in ([part] if _SLOT.match(part) else split(part)))


def _joined(facts: Facts, more: Facts) -> Facts:
    """Unclear if they contradict each other: "Monday, Tuesday"."""
    joined = facts | more
    if "unclear" in joined or any(joined[name] != value for name, value in facts.items()):
        return {"unclear": True}
    return joined

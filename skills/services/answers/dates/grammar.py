"""A language's `dates.toml`, compiled. An answer is a row of forms that covers all its words.

`[forms]` has three lists: `date` forms state facts, `ignored` ones (fillers, times of day) state
none, and an `unclear` one has the question asked again. `[words]` fills the forms' slots: a list
counts from 1, and a table's keys are its values.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from skills.services.answers.dates.phrases import Trie, Words, spellings, split
from skills.services.answers.dates.resolve import Facts
from skills.services.answers.dates.slots import Slots
from skills.services.answers.words import known_languages, word_table

_IN_EVERY_LANGUAGE = {
    "date": ["{numeric}"],
    "ignored": ["[t|@] {clock}", "👍|🙏|🙂|😊|😀|👌|✅|📅"],
    "unclear": [],
}
_SLOT = re.compile(r"(\{\w+\})")


class Grammar:
    def __init__(self, table: dict[str, Any]) -> None:
        self._slots = Slots(table.get("words", {}))
        self._forms: Trie[str] = Trie()
        for kind, shared in _IN_EVERY_LANGUAGE.items():
            for shorthand in [*shared, *table.get("forms", {}).get(kind, [])]:
                for form in spellings(shorthand):
                    self._forms.add(_split_form(form), kind)

    def read(self, words: Words, region: str | None) -> list[Facts]:
        """What the words may say; nothing if any is left over.

        The longest form after which the rest can be read wins, so the Spanish "por la mañana"
        is a time of day and never "tomorrow".
        """

        @cache
        def read_from(start: int) -> list[Facts]:
            if start == len(words):
                return [{}]
            found = list(self._match(self._forms, words, start, region, {}))
            for longest in sorted({end for end, _ in found}, reverse=True):
                if rests := read_from(longest):
                    heads = [facts for end, facts in found if end == longest]
                    return _distinct([_joined(head, rest) for head in heads for rest in rests])
            return []

        return list(read_from(0))

    def _match(
        self, node: Trie[str], words: Words, start: int, region: str | None, facts: Facts
    ) -> Iterator[tuple[int, Facts]]:
        for kind in node.values:
            yield start, {"date": facts, "ignored": {}, "unclear": {"unclear": True}}[kind]
        if start == len(words):
            return
        for part, child in node.children.items():
            if part == words[start]:
                yield from self._match(child, words, start + 1, region, facts)
            elif part.startswith("{"):
                for end, more in self._slots.find(part[1:-1], words, start, region):
                    yield from self._match(child, words, end, region, _joined(facts, more))


def grammar_of(language: str) -> Grammar:
    """A language without a table reads dates in digits."""
    return _compiled(language if language in known_languages() else None)


@cache
def _compiled(language: str | None) -> Grammar:
    return Grammar(word_table(language, "dates") if language else {})


def _split_form(form: str) -> Words:
    parts = _SLOT.split(form)
    return tuple(word for part in parts for word in ([part] if _SLOT.match(part) else split(part)))


def _joined(facts: Facts, more: Facts) -> Facts:
    """Unclear if they contradict each other: "Monday, Tuesday"."""
    joined = facts | more
    if "unclear" in joined or any(joined[name] != value for name, value in facts.items()):
        return {"unclear": True}
    return joined


def _distinct(readings: list[Facts]) -> list[Facts]:
    return list({frozenset(facts.items()): facts for facts in readings}.values())

"""Text as words, and the tables' shorthand: `a|b` is either, `(a|b)` groups, `[a]` is optional."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import regex

from skills.services.text.normalising import normalise

Words = tuple[str, ...]
Value = TypeVar("Value")

# Joined digits stay one word, so "3-4 May" holds no "4 May". Symbols are words too: "> 4 May".
_WORD = regex.compile(
    r"""
      (?P<spaced> \b (?: [0-9]{1,2}\ [0-9]{1,2}\ [0-9]{4} | [0-9]{2}\ [0-9]{2}\ [0-9]{2} ) \b
                  (?![:./-][0-9]) )
    | [0-9]+ (?: (?:\ ?/\ ?|[\\.:\-]) [0-9]+ )*
    | \p{Han} | [\p{L}\p{M}--\p{Han}--\p{Variation_Selector}]+
    | [@\#%&] | [^\p{P}\s\p{Variation_Selector}\p{Emoji_Modifier}]
    """,
    regex.V1 | regex.VERBOSE,
)
_INNERMOST_GROUP = regex.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


class Place(NamedTuple):
    word: str
    start: int
    end: int


def places(text: str) -> list[Place]:
    """The words of a normalised text, without punctuation. Each Chinese character is a word."""
    return [
        Place(found[0].replace(" ", "/" if found.lastgroup else ""), *found.span())
        for found in _WORD.finditer(text)
    ]


def split(text: str) -> Words:
    return tuple(place.word for place in places(normalise(text)))


def spellings(shorthand: str) -> set[str]:
    """Everything that the shorthand stands for: "sep[t]" is "sep" and "sept"."""
    found = {f"({shorthand})"}
    while any(map(_INNERMOST_GROUP.search, found)):
        found = {opened for text in found for opened in _open_group(text)}
    return found


def _open_group(text: str) -> list[str]:
    group = _INNERMOST_GROUP.search(text)
    if group is None:
        return [text]
    choices = group[1].split("|") if group[2] is None else ["", *group[2].split("|")]
    return [text[: group.start()] + choice + text[group.end() :] for choice in choices]


class Trie(Generic[Value]):
    """Phrases and what they mean, looked up a word at a time."""

    def __init__(self) -> None:
        self.values: set[Value] = set()
        self.children: dict[str, Trie[Value]] = {}

    def add(self, words: Words, value: Value) -> None:
        node = self
        for word in words:
            node = node.children.setdefault(word, Trie())
        node.values.add(value)

    def find(self, words: Words, start: int) -> Iterator[tuple[int, Value]]:
        """The end and meaning of each phrase that begins at `start`."""
        node = self
        for end, word in enumerate(words[start:], start + 1):
            if word not in node.children:
                return
            node = node.children[word]
            for value in node.values:
                yield end, value

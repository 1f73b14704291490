"""Compiles the files in `languages/`. en.toml explains their notation.

Each known word stands for one character, so a phrase is a short regular expression and a place in
a sentence is a word's number. RE2 matches in linear time, however ambiguous the phrases are.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import re2

from skills.services.definition.fields import MoveName
from skills.services.moves.vocabulary import BREAK, Vocabulary

# Of several moves in one message the first of these counts: "thanks, bye" is a goodbye.
PRECEDENCE: tuple[MoveName, ...] = (
    "human", "cancel", "back", "repeat", "dont_know", "wait", "goodbye", "thanks", "greeting",
)  # fmt: skip

_PIECE = re.compile(r"\{(\w+)\}|([()|?*+,_])|([^\s(){}|?*+,_]+)")
_SIGNS = {"(": "(?:", ",": BREAK, "_": f"[^{BREAK}]"}


@dataclass(frozen=True)
class Grammar:
    vocabulary: Vocabulary
    moves: Any  # a whole message of moves, with a group for each in `PRECEDENCE`
    person: Any  # a request for one in its group, or else a mention that is none
    leaving: Any  # a whole `cancel` that another request may follow
    new_request: Any  # how that request starts, if no punctuation marks it
    undo: Any  # a request in its group, or else a mention that is none


class _Language:
    def __init__(self, table: dict[str, Any], vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary = table, vocabulary
        self._named: dict[str, str] = {}
        for name, phrases in table["words"].items():
            self._named[name] = self._compiled(phrases)

    def any_of(self, section: str, key: str) -> str:
        return self._compiled(self._table[section][key])

    def saying(self, section: str, key: str = "cues") -> str:
        """One of these phrases, among words that add nothing to it."""
        padding = f"(?:{self._named['filler']}|{self.any_of(section, 'padding')})*"
        return f"{padding}{self.any_of(section, key)}{padding}"

    def _compiled(self, phrases: str | list[str]) -> str:
        source = phrases if isinstance(phrases, str) else "|".join(phrases)
        return f"(?:{''.join(self._piece(*each) for each in _PIECE.findall(source))})"

    def _piece(self, name: str, sign: str, word: str) -> str:
        if word:
            symbols = self._vocabulary.learn(word)
            return symbols if len(symbols) == 1 else f"(?:{symbols})"
        return self._named[name] if name else _SIGNS.get(sign, sign)


@cache
def grammar() -> Grammar:
    folder = sorted((files(__package__) / "languages").iterdir(), key=lambda file: file.name)
    tables = [tomllib.loads(file.read_text(encoding="utf-8")) for file in folder]
    vocabulary = Vocabulary([table["spelling"] for table in tables])
    languages = [_Language(table, vocabulary) for table in tables]

    def any_of(section: str, key: str) -> str:
        return "|".join(each.any_of(section, key) for each in languages)

    def saying(section: str, key: str = "cues") -> str:
        return "|".join(each.saying(section, key) for each in languages)

    def requests(section: str) -> Any:
        return re2.compile(f"{any_of(section, 'unless')}|({any_of(section, 'anywhere')})")

    moves = "|".join(f"({saying(name)})" for name in PRECEDENCE)
    leaving = f"(?:{saying('wait')})?(?:{saying('cancel', 'before_more')})"
    return Grammar(
        vocabulary,
        moves=re2.compile(f"(?:{moves})+"),
        person=requests("human"),
        leaving=re2.compile(leaving),
        new_request=re2.compile(any_of("cancel", "more")),
        undo=requests("undo"),
    )

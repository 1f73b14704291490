"""Compiles the files in `languages/`. en.toml explains their notation.

Each known word stands for one character, so a phrase is a short regular expression and a place in
a sentence is a word's number. RE2 matches in linear time, however ambiguous the phrases are.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import re2

from skills.services.definition.fields import MoveName
from skills.services.moves.vocabulary import BREAK, NUMBER, Vocabulary
from skills.services.text.caching import built_once

_REQUESTS: tuple[MoveName, ...] = ("human", "cancel", "back", "repeat", "dont_know", "wait")
_COURTESIES: tuple[MoveName, ...] = ("goodbye", "thanks", "greeting")
# Where a message could be several, the first counts: "thanks, bye" is a goodbye, and
# "hello again" a greeting.
PRECEDENCE = _COURTESIES + _REQUESTS

_PIECE = re.compile(r"\{(\w+)\}|([()|?*+,_#])|([^\s(){}|?*+,_#]+)")
_SIGNS = {"(": "(?:", ",": BREAK, "_": f"[^{BREAK}{NUMBER}]", "#": NUMBER}
_MEMORY = 32 * 2**20  # a ceiling. Under RE2's own, the largest pattern would run far slower.


@dataclass(frozen=True)
class Grammar:
    vocabulary: Vocabulary
    moves: Any  # a whole message, with a group for each move in `PRECEDENCE`
    determiner: Any
    person: Any  # a request for one in its group, or else a mention that is none
    undo: Any  # likewise
    staying: Any  # what refuses to cancel
    leaving: Any  # a whole `cancel` that another request may follow
    giving_up: Any  # a whole `cancel` that may follow a complaint
    run_on: Any  # where the two meet, if no punctuation parts them
    carrying_on: Any  # the start of what is no other request


class _Language:
    """One file's phrases, as regular expressions."""

    def __init__(self, table: dict[str, Any], vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary = table, vocabulary
        self._named: dict[str, str] = {}
        for name, phrases in table["words"].items():
            self._named[name] = self._translated(phrases)
        self.filler, self.determiner = self._named["filler"], self._named["determiner"]

    def phrases(self, section: str, key: str) -> str:
        return self._translated(self._table[section][key])

    def padded(self, name: MoveName, key: str) -> str:
        padding = f"(?:{self.filler}|{self.phrases(name, 'padding')})*"
        return f"{padding}{self.phrases(name, key)}{padding}"

    def move(self, name: MoveName) -> str:
        alone = [self.phrases(name, "alone")] if "alone" in self._table[name] else []
        return _either([self.padded(name, "cues"), *alone])

    def _translated(self, phrases: str | list[str]) -> str:
        source = phrases if isinstance(phrases, str) else "|".join(phrases)
        return f"(?:{''.join(self._piece(*each) for each in _PIECE.findall(source))})"

    def _piece(self, name: str, sign: str, word: str) -> str:
        if word:
            symbols = self._vocabulary.learn(word)
            return symbols if len(symbols) == 1 else f"(?:{symbols})"
        return self._named[name] if name else _SIGNS.get(sign, sign)


@built_once
def grammar() -> Grammar:
    folder = sorted((files(__package__) / "languages").iterdir(), key=lambda file: file.name)
    tables = [tomllib.loads(file.read_text(encoding="utf-8")) for file in folder]
    vocabulary = Vocabulary(table.get("spelling", {}) for table in tables)
    languages = [_Language(table, vocabulary) for table in tables]

    def phrases(section: str, key: str) -> str:
        return _either(each.phrases(section, key) for each in languages)

    def groups(names: Iterable[MoveName], between: str) -> str:
        moves = (_either(each.move(name) for each in languages) for name in names)
        return _either(f"((?:{move}{between}*)+)" for move in moves)

    def mentions(section: str) -> Any:
        return _compiled(f"{phrases(section, 'unless')}|({phrases(section, 'anywhere')})")

    filler = _either(each.filler for each in languages)
    # Without their padding, or "hi, did you" and "cancel it" would add up to a `cancel`.
    aside = _either([filler, *(phrases(name, "cues") for name in ("wait", *_COURTESIES))])
    request = f"{aside}*{groups(_REQUESTS, aside)}"
    courtesies = f"{filler}*{groups(_COURTESIES, filler)}+"
    leaving = _either(each.padded("cancel", "before_more") for each in languages)
    return Grammar(
        vocabulary,
        moves=_compiled(f"{courtesies}|{request}"),
        determiner=_compiled(_either(each.determiner for each in languages)),
        person=mentions("human"),
        undo=mentions("undo"),
        staying=_compiled(phrases("cancel", "unless")),
        leaving=_compiled(f"{aside}*{leaving}"),
        giving_up=_compiled(_either(each.padded("cancel", "after_more") for each in languages)),
        run_on=_compiled(phrases("cancel", "run_on")),
        carrying_on=_compiled(phrases("cancel", "carrying_on")),
    )


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.max_mem, options.log_errors = _MEMORY, False
    return re2.compile(pattern, options)

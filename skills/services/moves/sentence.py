"""A message as the grammar reads it."""

import re
from typing import NamedTuple

from skills.services.moves.grammar import grammar
from skills.services.moves.vocabulary import BREAK, HAN, NUMBER, UNKNOWN, WORD
from skills.services.text.normalising import normalise

# A full stop or a dash inside an address parts no clauses, but a space in Chinese does.
_PUNCTUATION = rf"(?:[,;:!?¿¡،؛؟。、—–]|\.(?!\w)|(?<= )-(?= ))\W*|(?<=[{HAN}]) "
PUNCTUATION = re.compile(_PUNCTUATION)
_TOKEN = re.compile(f"({WORD.pattern})|{_PUNCTUATION}")


class Sentence(NamedTuple):
    text: str  # normalised, with its typos mended
    symbols: str  # one for each word; punctuation has two, to end a clause and to start one

    @classmethod
    def of(cls, typed: str) -> "Sentence":
        vocabulary = grammar().vocabulary
        text = WORD.sub(lambda word: vocabulary.mended(word[0]), normalise(typed))
        words = _TOKEN.findall(text)
        symbols = [vocabulary.symbol_of(word) if word else BREAK * 2 for word in words]
        return cls(text, "".join(symbols))

    @property
    def words(self) -> str:
        return self.symbols.replace(BREAK, "")

    @property
    def has_known_words(self) -> bool:
        return bool(self.symbols.strip(BREAK + NUMBER + UNKNOWN))

    def starts(self) -> list[int]:
        """Where in the text each symbol starts."""
        return [
            each.start() for each in _TOKEN.finditer(self.text) for _ in range(1 if each[1] else 2)
        ]

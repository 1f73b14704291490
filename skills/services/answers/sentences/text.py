"""A message as words with their tags."""

from collections.abc import Iterable
from itertools import pairwise

from skills.services.answers.lexicon import without_article
from skills.services.answers.sentences.capitals import (
    mark_capitals,
    spare_given_names,
    spare_titles,
)
from skills.services.answers.sentences.scanning import scan
from skills.services.answers.sentences.tags import GRAMMAR, Tag
from skills.services.answers.sentences.vocabulary import (
    PIECE,
    folded,
    latin_language_of,
    vocabulary_of,
)
from skills.services.answers.sentences.word import NO_WORD, Word
from skills.services.answers.tokens import Token
from skills.services.text.language import base_language
from skills.services.text.normalising import plain

_SHORTEST_PLURAL = 4


class Text:
    def __init__(self, typed: str, language: str) -> None:
        self.typed = plain(typed)
        found = (each["word"] for each in PIECE.finditer(self.typed))
        lower = [folded(word) for word in found if word and not word.istitle()]
        self.vocabulary = vocabulary_of(latin_language_of(lower, base_language(language)))
        self.words = scan(self.typed, self.vocabulary)
        self.tokens = [Token(word.text, word.pause, word.glued) for word in self.words]
        self._tag()
        mark_capitals(self.words)
        spare_titles(self.words)
        spare_given_names(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, index: int) -> Word:
        """A blank word beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else NO_WORD

    @property
    def languages(self) -> list[str]:
        """Those of the vocabulary that it may be written in."""
        return self.vocabulary.languages[: 1 if self.typed.isascii() else None]

    def beside(self, index: int, step: int) -> Word:
        """The next word in that direction; a blank one if punctuation comes first."""
        word = self[index + step]
        return word if word.pause == self[index].pause else NO_WORD

    def has(self, indexes: Iterable[int], *tags: Tag) -> bool:
        return any(self[index].has(*tags) for index in indexes)

    def cut(self, span: range) -> str:
        """As it was typed."""
        first = self[span.start]
        return first.typed + self.typed[first.end : self[span.stop - 1].end]

    def covering(self, start: int, end: int) -> range:
        """The words that hold these characters."""
        found = [i for i, word in enumerate(self.words) if word.start < end and word.end > start]
        return range(found[0], found[-1] + 1) if found else range(0)

    def terms(self, indexes: Iterable[int]) -> set[str]:
        """The stems of the words that say something. Without spaces, each pair of characters."""
        telling = [index for index in indexes if self[index].tags.isdisjoint(GRAMMAR)]
        pairs = {
            self[first].text + self[second].text
            for first, second in pairwise(telling)
            if second == first + 1 and self[first].is_unspaced and self[second].is_unspaced
        }
        spaced = (self[index] for index in telling if not self[index].is_unspaced)
        return pairs | {
            self.vocabulary.stem(word.text) for word in spaced if word.text[:1].isalpha()
        }

    def singular(self, word: str) -> str:
        """Enough to know an option's word again: "the mugs" and "Mug"."""
        word = without_article(word)
        return word.removesuffix("s") if len(word) >= _SHORTEST_PLURAL else word

    def stems_of(self, other: str) -> list[str]:
        """Another text's words, in the same form."""
        return [self.singular(word.text) for word in scan(other, self.vocabulary)]

    def _tag(self) -> None:
        for start, end, tags in self.vocabulary.tags.read(self.tokens):
            for word in self.words[start:end]:
                # Normalising makes one word of the name علي and the preposition على.
                is_name = tags == frozenset({Tag.NAME}) or word.typed in self.vocabulary.names
                word.tags = frozenset() if is_name or not tags else tags - {Tag.NAME}
                word.phrase = range(start, end)
                if word.is_unspaced and not self._counts(start - 1):
                    word.tags -= {Tag.COUNTER}  # 张 counts tickets, and is a surname
        stems = [token._replace(text=token.text.removesuffix("'s")) for token in self.tokens]
        for start, end, thing in self.vocabulary.things.read(stems):
            for word in self.words[start:end] if thing else ():
                word.thing = thing
                # One character is a unit only after a number.
                if not word.is_unspaced or end - start > 1 or self._counts(start - 1):
                    word.tags |= {Tag.THING}

    def _counts(self, index: int) -> bool:
        return self[index].is_numeral or self[index].has(
            Tag.NUMBER_WORD, Tag.COUNTER, Tag.THING, Tag.QUESTION_MARK
        )

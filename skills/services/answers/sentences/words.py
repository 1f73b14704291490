"""A message as words that know their place in it, their case and their tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from skills.services.answers.lexicon import without_article
from skills.services.answers.sentences.tags import GRAMMAR, Tag, Tags
from skills.services.answers.sentences.vocabulary import (
    PIECE,
    Vocabulary,
    folded,
    latin_language_of,
    vocabulary_of,
)
from skills.services.answers.things import Thing
from skills.services.answers.tokens import Token
from skills.services.text.language import base_language
from skills.services.text.normalising import plain
from skills.services.text.scripts import UNSPACED, script_of

_SHORTEST_NAME = 3
_IN_NAMES = frozenset({Tag.PLAIN, Tag.WISH, Tag.YES, Tag.COPULA, Tag.CONJUNCTION})


@dataclass
class Word:
    text: str  # normalised
    typed: str
    start: int
    end: int
    pause: int  # how many punctuation marks come before it
    sentence: int
    glued: bool = False  # written as one with the word before it: "Jean-Luc", "5pm"
    is_capitalised: bool = False  # other than for starting a sentence
    tags: Tags = frozenset()
    phrase: range = range(0)  # the words that have its tags with it
    thing: Thing | None = None

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_numeral(self) -> bool:
        return self.text[-1:].isdecimal()

    @property
    def is_unknown(self) -> bool:
        return not self.tags and self.text[:1].isalpha()

    @property
    def is_unspaced(self) -> bool:
        return script_of(self.typed[0]) in UNSPACED


_NO_WORD = Word("", " ", 0, 0, -1, -1)


class Text:
    def __init__(self, typed: str, language: str) -> None:
        self.typed = plain(typed)
        lower = [folded(word) for word in self.typed.split() if not word.istitle()]
        self.vocabulary = vocabulary_of(latin_language_of(lower, base_language(language)))
        self.words = list(_without_prefixes(_scan(self.typed, self.vocabulary), self.vocabulary))
        self.tokens = [Token(word.text, word.pause, word.glued) for word in self.words]
        self._tag()
        self._find_capitals()

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, index: int) -> Word:
        """A blank word beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else _NO_WORD

    def beside(self, index: int, step: int) -> Word:
        """The next word in that direction; a blank one if punctuation comes first."""
        word = self[index + step]
        return word if word.pause == self[index].pause else _NO_WORD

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
        return word.removesuffix("s") if len(word) > _SHORTEST_NAME else word

    def stems_of(self, other: str) -> list[str]:
        """Another text's words, in the same form."""
        words = _without_prefixes(_scan(other, self.vocabulary), self.vocabulary)
        return [self.singular(word.text) for word in words]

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

        self._spare_short_names()

    def _spare_short_names(self) -> None:
        """A lone unknown character is a surname, and what follows it is no verb: 李想, 王有为."""
        for index, word in enumerate(self.words):
            if not (word.is_unspaced and word.is_unknown) or self.beside(index, -1).is_unknown:
                continue
            rest = [each for each in self.words[index + 1 : index + 4] if each.pause == word.pause]
            is_given_name = all(len(each.phrase) == 1 and each.tags <= _IN_NAMES for each in rest)
            for each in (
                rest
                if is_given_name and len(rest) <= 2 and not self.beside(index, 1).is_unknown
                else ()
            ):
                each.tags = frozenset()

    def _counts(self, index: int) -> bool:
        return self[index].is_numeral or self[index].has(
            Tag.NUMBER_WORD, Tag.COUNTER, Tag.THING, Tag.QUESTION_MARK
        )

    def _find_capitals(self) -> None:
        """They mean nothing where the small words have them too."""
        inner = [word for before, word in pairwise(self.words) if before.sentence == word.sentence]
        small = [word for word in inner if word.tags & GRAMMAR and not word.has(Tag.SUBJECT)]
        if len(small) > 1 and not any(word.typed.islower() for word in self.words):
            return
        for word in inner:
            is_pronoun = word.text.partition("'")[0] == "i"
            word.is_capitalised = word.typed != word.typed.lower() and not is_pronoun


def _scan(typed: str, vocabulary: Vocabulary) -> list[Word]:
    words: list[Word] = []
    pause = sentence = 0
    for piece in PIECE.finditer(typed):
        last = words[-1] if words else _NO_WORD
        if not piece["word"]:
            is_short = last.text in vocabulary.abbreviations or _is_initial(last)
            if not (piece[0] == "." and is_short and last.end == piece.start()):
                pause += 1
                sentence += bool(piece["stop"])
        elif text := folded(piece[0]):
            word = Word(text, piece[0], piece.start(), piece.end(), pause, sentence)
            touches = bool(words) and typed[last.end : word.start] in ("", "-", "'", "’", "_")
            word.glued = touches and _joins(last) and _joins(word)
            words.append(word)
    return words


def _is_initial(word: Word) -> bool:
    return len(word.typed) == 1 and word.typed.isupper() and not word.glued


def _joins(word: Word) -> bool:
    return word.is_numeral or script_of(word.typed[0]) == "Latin"


def _without_prefixes(words: Sequence[Word], vocabulary: Vocabulary) -> Iterator[Word]:
    """With Arabic "and", "to" and "in" as words of their own."""
    before = _NO_WORD
    for word in words:
        while parts := _split(word, before, vocabulary):
            before, word = parts
            yield before
        yield word
        before = word


def _split(word: Word, before: Word, vocabulary: Vocabulary) -> tuple[Word, Word] | None:
    if word.text in vocabulary.words:
        return None
    for prefix, restored in reversed(vocabulary.prefixes.items()):
        if not word.typed.startswith(prefix) or word.typed == prefix:
            continue
        typed = restored + word.typed.removeprefix(prefix)
        rest = replace(word, text=folded(typed), typed=typed, start=word.start + 1)
        first = replace(word, text=prefix[0], typed=prefix[0], end=word.start + 1)
        if _is_a_word(rest.text, vocabulary) or _leads_to(before, first, rest, vocabulary):
            return first, rest
    return None


def _is_a_word(text: str, vocabulary: Vocabulary) -> bool:
    is_known = (len(text) > 1 and text in vocabulary.words) or bool(vocabulary.dual_of(text))
    return is_known or without_article(text) != text


def _leads_to(before: Word, prefix: Word, rest: Word, vocabulary: Vocabulary) -> bool:
    """After "send" or an amount, the first letter of a name is more likely "to"."""
    tokens = [Token(word.text, index, False) for index, word in enumerate((before, prefix))]
    earlier, its_own = (each.meaning or () for each in vocabulary.tags.read(tokens))
    is_amount = before.is_numeral or vocabulary.things.read(tokens)[0].meaning is not None
    is_led = Tag.JOURNEY in earlier or is_amount
    return is_led and Tag.TO in its_own and len(rest.text) >= _SHORTEST_NAME

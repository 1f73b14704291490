"""Cuts a message into words that know their place in it."""

from collections.abc import Sequence
from dataclasses import replace

from skills.services.answers.lexicon import without_article
from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.vocabulary import PIECE, Vocabulary, folded
from skills.services.answers.sentences.word import NO_WORD, Word
from skills.services.text.scripts import script_of

_SHORTEST_NAME = 3


def scan(typed: str, vocabulary: Vocabulary) -> list[Word]:
    return _without_prefixes(_as_written(typed, vocabulary), vocabulary)


def _as_written(typed: str, vocabulary: Vocabulary) -> list[Word]:
    words: list[Word] = []
    pause = sentence = 0
    for piece in PIECE.finditer(typed):
        last = words[-1] if words else NO_WORD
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


def _without_prefixes(words: Sequence[Word], vocabulary: Vocabulary) -> list[Word]:
    """With Arabic "and", "to" and "in" as words of their own."""
    apart: list[Word] = []
    for word in words:
        while parts := _split(word, apart[-2:], vocabulary):
            prefix, word = parts
            apart.append(prefix)
        apart.append(word)
    return apart


def _split(word: Word, before: list[Word], vocabulary: Vocabulary) -> tuple[Word, Word] | None:
    if (
        word.text.isascii()
        or word.text in vocabulary.words
        or word.text in vocabulary.words_in_phrases
    ):
        return None
    for prefix, restored in reversed(vocabulary.prefixes.items()):
        if not word.typed.startswith(prefix) or not folded(word.typed.removeprefix(prefix)):
            continue
        typed = restored + word.typed.removeprefix(prefix)
        rest = replace(word, text=folded(typed), typed=typed, start=word.start + 1)
        first = replace(word, text=prefix[0], typed=prefix[0], end=word.start + 1)
        is_to = Tag.TO in vocabulary.tags_of(first.text) and len(rest.text) >= _SHORTEST_NAME
        if _is_a_word(rest.text, vocabulary) or (is_to and _leads_somewhere(before, vocabulary)):
            return first, rest
    return None


def _is_a_word(text: str, vocabulary: Vocabulary) -> bool:
    is_known = (len(text) > 1 and text in vocabulary.words) or bool(vocabulary.dual_of(text))
    return is_known or without_article(text) != text


def _leads_somewhere(before: list[Word], vocabulary: Vocabulary) -> bool:
    """After "send", an amount or "from Riyadh", a name's first letter is more likely "to"."""
    earlier, last = [NO_WORD, NO_WORD, *before][-2:]
    is_amount = last.is_numeral or vocabulary.is_thing(last.text)
    is_route = Tag.FROM in vocabulary.tags_of(earlier.text)
    return is_amount or is_route or Tag.JOURNEY in vocabulary.tags_of(last.text)

"""Words that are in a table, but here part of a name. They lose their tags."""

from collections.abc import Sequence
from itertools import pairwise

from skills.services.answers.sentences.tags import GRAMMAR, WAYS, Tag
from skills.services.answers.sentences.word import Word

_CONNECTORS = (Tag.PREPOSITION, Tag.LINK, Tag.FOR, Tag.ARTICLE, Tag.AND)
_OF_SENTENCES = (Tag.SUBJECT, Tag.WISH, Tag.COPULA, Tag.YES, Tag.NO, Tag.COURTESY)
_IN_GIVEN_NAMES = frozenset({Tag.PLAIN, Tag.WISH, Tag.YES, Tag.COPULA, Tag.CONJUNCTION})


def mark_capitals(words: Sequence[Word]) -> None:
    """They mean nothing in a sentence that has them throughout."""
    if not any(word.typed.islower() for word in words):
        is_shouted = all(word.typed == word.typed.upper() for word in words)
        is_sentence = is_shouted or any(word.has(*_OF_SENTENCES) for word in words)
        small = [word for word in words[1:] if word.tags & GRAMMAR and len(word.text) > 1]
        if is_sentence and len(small) > 1:
            return
    for before, word in pairwise(words):
        is_pronoun = word.text.partition("'")[0] == "i"
        word.is_capitalised = (
            word.has_capital and before.sentence == word.sentence and not is_pronoun
        )


def spare_titles(words: Sequence[Word]) -> None:
    """As in "Alice In Chains", "Amy K. Lin" and "The Who"."""
    for index, (before, word) in enumerate(pairwise(words), 1):
        if not (word.is_capitalised and before.has_capital and before.pause == word.pause):
            continue
        if before.tags & GRAMMAR:
            is_in_name = len(words) == 2 and before.has(Tag.ARTICLE) and word.has(Tag.QUESTION)
        elif len(word.text) == 1:
            is_in_name = not before.has(Tag.WISH, Tag.CHANGE)
        else:
            goes_on = any(_may_end_a_title(each) for each in words[index + 1 : index + 2])
            is_connector = word.has(*_CONNECTORS) and not word.has(*WAYS) and word.typed.istitle()
            is_in_name = is_connector and goes_on and not before.has(Tag.WISH)
        if is_in_name:
            word.tags = frozenset()


def _may_end_a_title(word: Word) -> bool:
    return word.is_capitalised and not word.has(Tag.DAY, Tag.MONTH, Tag.NUMBER_WORD)


def spare_given_names(words: Sequence[Word]) -> None:
    """A lone unknown character is a surname, and what ends its clause is no verb: 李想, 王有为."""
    for index, word in enumerate(words):
        if not (word.is_unspaced and word.is_unknown):
            continue
        rest = [each for each in words[index + 1 : index + 4] if each.pause == word.pause]
        beside = [*words[max(index - 1, 0) : index], *rest[:1]]
        is_given = all(len(each.phrase) == 1 and each.tags <= _IN_GIVEN_NAMES for each in rest)
        if is_given and len(rest) <= 2 and not any(each.is_unknown for each in beside):
            for each in rest:
                each.tags = frozenset()

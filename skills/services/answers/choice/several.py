"""Several options at once: "ham and olives", "1 and 3", "both", "everything but the olives"."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache

import regex

from skills.services.answers.choice.menu import Menu
from skills.services.answers.choice.one import mentions_in, read_one, read_tokens
from skills.services.answers.lexicon import Common, Found, Lexicon, merged, phrases_of
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import CHOICE, lexicon
from skills.services.answers.tokens import Token, is_question, tokenise
from skills.services.answers.words import word_table, words_in_all_languages
from skills.services.answers.yes_no import read_yes_no

_MOST_TOKENS = 200
_LISTED_DIGITS = regex.compile(r"(?<=\d)[,،](?=\d)")
_SPAN_OF_NUMBERS = regex.compile(r"\d ?\p{Pd} ?\d")


class Word(StrEnum):
    """The lists of `choice.toml`."""

    AND = "and"
    END = "ends"
    ALL = "all"
    BOTH = "both"
    EXCEPT = "except"


def read_several(text: str, menu: Menu) -> list[int]:
    if (index := read_one(text, menu)) is not None:
        return [index]
    captions = [caption for each in menu.captions for caption in each]
    has_commas = any(map(_LISTED_DIGITS.search, captions))
    tokens = tokenise(text if has_commas else _LISTED_DIGITS.sub(", ", text))
    is_span = _SPAN_OF_NUMBERS.search(text) and not any(map(_SPAN_OF_NUMBERS.search, captions))
    if is_span or len(tokens) > _MOST_TOKENS or _only_asks(text, tokens, menu):
        return []
    text = "".join(character for character in text if not is_question(character))
    names = [range(each.start, each.end) for each in mentions_in(tokens, menu)]
    words = [
        each
        for each in _lexicon(menu.language).read(tokens)
        if each.meaning and not any(each.start in name and each.end <= name.stop for name in names)
    ]
    cut = next((each for each in words if each.meaning is Word.EXCEPT), None)
    if cut is None:
        return sorted(_named(text, tokens, range(len(tokens)), words, names, menu))
    wanted = _named(text, tokens, range(cut.start), words, names, menu)
    unwanted = _named(text, tokens, range(cut.end, len(tokens)), words, names, menu)
    is_all = any(each.meaning is Word.ALL and each.start < cut.start for each in words)
    return sorted(wanted - unwanted) if is_all and unwanted else []


def _only_asks(text: str, tokens: list[Token], menu: Menu) -> bool:
    found = lexicon(CHOICE, menu.language).read(tokens)
    proposes = menu.prompt.was_asked and any(each.meaning is Common.PROPOSAL for each in found)
    return is_question(text) and not proposes


def _named(
    text: str,
    tokens: list[Token],
    within: range,
    words: list[Found[Word]],
    names: list[range],
    menu: Menu,
) -> set[int]:
    """The options in a list. None, unless each item of it names one or says nothing."""
    words = [each for each in words if each.start in within and each.meaning is not Word.EXCEPT]
    remainder = menu.remainder(CHOICE, Prompt(menu.prompt.text))
    chosen: set[int] = set()
    for item in _items(tokens, within, words, names):
        if (index := read_tokens(text, item, menu)) is not None:
            chosen.add(index)
        elif not remainder.is_silent(item):
            return set()
    said = {each.meaning for each in words}
    if chosen:  # "both ham and olives", but not "all the ham"
        is_miscounted = Word.ALL in said or (Word.BOTH in said and len(chosen) != 2)
        return set() if is_miscounted else chosen
    means_all = Word.ALL in said or (Word.BOTH in said and len(menu.options) == 2)
    rest = " ".join(token.text for token in tokens[words[0].start : within.stop]) if words else ""
    is_verdict = read_yes_no(rest, menu.locale) is not None  # "everything is fine"
    can_be_all = means_all and menu.prompt.was_asked and not (is_verdict or _has_way_out(menu))
    return set(range(len(menu.options))) if can_be_all else set()


def _items(
    tokens: list[Token], within: range, words: list[Found[Word]], names: list[range]
) -> Iterator[list[Token]]:
    """An item ends at a pause, at a word such as "and", and between two names or numbers."""
    left_out = {at for each in words for at in range(each.start, each.end)}
    inside_names = {at for name in names for at in name[1:]}
    starts = {name.start for name in names} & {name.stop for name in names}
    prefixes = tuple(words_in_all_languages("choice", "and_prefixes"))
    item: list[Token] = []
    for at in within:
        token = tokens[at]
        is_new = bool(item) and (
            token.clause != item[-1].clause
            or at in starts
            or token.text.startswith(prefixes)
            or (token.is_numeral and item[-1].is_numeral)
        )
        if item and (at in left_out or (is_new and at not in inside_names and not token.glued)):
            yield item
            item = []
        if at not in left_out:
            item.append(token)
    if item:
        yield item


def _has_way_out(menu: Menu) -> bool:
    """An option such as "None" or "Other", which "all" may or may not mean."""
    words = lexicon(CHOICE, menu.language)
    found = (each for labels in menu.labels for label in labels for each in words.read(label))
    return any(each.meaning in (Common.NEGATION, Common.DOUBT) for each in found)


@cache
def _lexicon(language: str | None) -> Lexicon[Word]:
    return merged(language, lambda each: phrases_of(word_table(each, "choice"), Word), Word.AND)

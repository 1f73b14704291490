"""An option named by a part of its label that no other has: "the mugs" for "Set of four mugs"."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from skills.services.answers.choice.menu import Menu
from skills.services.answers.choice.position import Position
from skills.services.answers.lexicon import Common, Lexicon, merged, phrases_of, stem
from skills.services.answers.number import classify
from skills.services.answers.number_words import Kind
from skills.services.answers.remainder import PART_OF_CHOICE, lexicon
from skills.services.answers.tokens import Token, tokenise
from skills.services.answers.words import word_table
from skills.services.answers.yes_no_words import Said, indexes
from skills.services.text.scripts import joins_words

_TURNING = (Common.NEGATION, Common.DOUBT, Common.QUESTION)
_NO_NAMES = (Kind.CARDINAL, Kind.ORDINAL, Kind.LAST, Kind.OPTION, Kind.MARKER, Kind.AND)


def find_part(tokens: Sequence[Token], menu: Menu) -> Position | None:
    """The option, and the tokens that are in its label."""
    holders: dict[str, set[int]] = defaultdict(set)
    for index, labels in enumerate(menu.labels):
        for piece, _ in (each for label in labels for each in _pieces(label)):
            holders[piece].add(index)
    said = [(piece, places) for piece, places in _pieces(tokens) if piece in holders]
    if not said:
        return None
    everyday, topical = _everyday(tokens, menu), _topical(holders, menu)
    telling = {
        min(holders[piece])
        for piece, places in said
        if len(holders[piece]) == 1 and piece not in topical and not everyday.issuperset(places)
        if not tokens[places[0]].is_numeral or _is_its_number(piece, min(holders[piece]), menu)
    }
    if len(telling) != 1:
        return None
    option = telling.pop()
    own = [(piece, places) for piece, places in said if option in holders[piece]]
    taken = {place for _, places in own for place in places}
    is_enough = any(
        _is_enough({piece for piece, _ in own}, each, menu) for each in menu.labels[option]
    )
    return Position(option, taken) if is_enough else None


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[str, range]]:
    """Words, and pairs of characters where words are written without spaces."""
    for index, token in enumerate(tokens):
        if not (token.text.isalpha() and joins_words(token.text[0]) and len(token.text) == 1):
            yield stem(token.text), range(index, index + 1)
        elif index + 1 < len(tokens) and tokens[index + 1].text.isalpha():
            yield token.text + tokens[index + 1].text, range(index, index + 2)


def _everyday(tokens: Sequence[Token], menu: Menu) -> set[int]:
    """The tokens that any answer may hold, such as "the", and those that may be a position."""
    known = lexicon(PART_OF_CHOICE, menu.language).read(tokens)
    places = {at for each in known if each.meaning for at in range(each.start, each.end)}
    counting = (word for word in classify(tokens, menu.locale) if word.kind in _NO_NAMES)
    places.update(at for word in counting if not word.token.is_numeral for at in word.indexes)
    signs = {at for at, token in enumerate(tokens) if not token.text[-1].isalnum()}
    emoji = {at for at in signs if unicodedata.category(tokens[at].text[0]) == "So"}
    return (places | signs) - emoji


def _topical(holders: dict[str, set[int]], menu: Menu) -> set[str]:
    """The question's own words, unless it lists its options: "order" in "What about the order?"."""
    asked = {piece for piece, _ in _pieces(tokenise(menu.prompt.question)) if piece in holders}
    listed = {min(holders[piece]) for piece in asked if len(holders[piece]) == 1}
    return set() if len(listed) > 1 else asked


def _is_its_number(numeral: str, option: int, menu: Menu) -> bool:
    """The 2 of "2 guests" is, but the 2 of "Set of 2 mugs" may be a position."""
    labels = menu.labels[option]
    if any(sum(token.is_numeral for token in label) > 1 for label in labels):
        return False
    if not (numeral.isdecimal() and len(numeral) < 5 and 0 < int(numeral) <= len(menu.labels)):
        return True
    return menu.all_have_digits and any(each[0].text == numeral for each in labels if each)


def _is_enough(said: set[str], label: Sequence[Token], menu: Menu) -> bool:
    """Whether what is left out changes nothing: "refund" is not "No refund", nor 5 "Over 5"."""
    pieces = list(_pieces(label))
    covered = {at for piece, places in pieces if piece in said for at in places}
    if not covered or not any(label[at].text[-1].isalnum() for at in covered):
        return bool(covered)  # its emoji stands for all of it
    known = lexicon(PART_OF_CHOICE, menu.language).read(label)
    needed = {at for f in known if f.meaning in _TURNING for at in range(f.start, f.end)}
    needed |= indexes(each for each in _undoings(menu.language).read(label) if each.meaning)
    if any(label[at].is_numeral for at in covered):
        words = classify(label, menu.locale)
        needed.update(at for word in words if word.kind is Kind.UNCLEAR for at in word.indexes)
    for at, token in enumerate(label):  # "sugar-free"
        if token.glued and covered & {at - 1, at} and not label[at - 1].is_numeral:
            needed |= {at - 1, at}
    return not any(unicodedata.category(label[at].text[0]) != "So" for at in needed - covered)


@cache
def _undoings(language: str | None) -> Lexicon[Said]:
    """Since "my subscription" must not choose "Cancel subscription"."""
    return merged(
        language, lambda each: phrases_of(word_table(each, "yes_no"), [Said.UNDOING]), Said.UNDOING
    )

"""What a sentence's words say, by the grammar."""

from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

from skills.services.definition.fields import MoveName
from skills.services.moves.grammar import PRECEDENCE, grammar
from skills.services.moves.sentence import PUNCTUATION, Sentence
from skills.services.moves.vocabulary import BREAK, NUMBER, UNKNOWN, WORD
from skills.services.text.refusals import declined_in

_LONGEST_MOVE = 40  # words
_LONGEST_LEAVING = 12
_MOST_UNKNOWN = 2  # as in "I don't know my frequent flyer number"
_OPENING_CHARS = 60
_GUESSED_LENGTHS = range(3, 16)
# A stray word may be what is to be cancelled, or sent back.
_HARMLESS = ("repeat", "wait", "dont_know", "greeting", "thanks", "goodbye")


def said(sentence: Sentence) -> MoveName | None:
    """The move that is all that a sentence says."""
    words = sentence.words
    is_too_much = (
        len(words) > _LONGEST_MOVE or words.count(UNKNOWN) + words.count(NUMBER) > _MOST_UNKNOWN
    )
    return None if is_too_much else _move_of(words)


def nearly_said(sentence: Sentence) -> MoveName | None:
    """The move that a sentence would be without one stray word, such as a name or a bad typo."""
    words = sentence.words
    if len(words) not in _GUESSED_LENGTHS or NUMBER in words or words.count(UNKNOWN) > 1:
        return None
    for at in range(len(words)):
        is_thing = at > 0 and grammar().determiner.match(words[at - 1])
        if not is_thing and (name := _move_of(words[:at] + words[at + 1 :])) in _HARMLESS:
            return name
    return None


def said_last(sentence: Sentence) -> MoveName | None:
    """The move that closes a sentence: "this takes too long, forget it"."""
    clause = sentence.symbols.rstrip(BREAK).rpartition(BREAK)[2]
    if NUMBER in sentence.symbols or len(sentence.words) not in _GUESSED_LENGTHS:
        return None
    if grammar().giving_up.fullmatch(clause):
        return "cancel"
    name = _move_of(clause)
    # Requests end in "thanks" and "again" too.
    return name if name == "goodbye" or (name in ("repeat", "wait") and len(clause) > 1) else None


@lru_cache(maxsize=1_024)  # "yes" comes again and again
def _move_of(words: str) -> MoveName | None:
    found = grammar().moves.fullmatch(words)
    parts = zip(PRECEDENCE, found.groups(), strict=True) if found else ()
    return next((name for name, part in parts if part), None)


def asks_for_a_person(sentence: Sentence) -> bool:
    if not (places := _requests(grammar().person, sentence.symbols)):
        return False
    starts, declined = sentence.starts(), declined_in(sentence.text)
    return any(starts[place] not in declined for place in places)


def declines(name: MoveName, sentence: Sentence) -> bool:
    """Whether a sentence that looks like a move which ends a run says the opposite."""
    if name == "cancel":
        return bool(grammar().staying.search(f"{BREAK}{sentence.symbols}"))
    return name == "human" and bool(declined_in(sentence.text))


def asks_to_undo(sentence: Sentence) -> bool:
    return said(sentence) == "back" or bool(_requests(grammar().undo, sentence.symbols))


@lru_cache(maxsize=64)
def _requests(pattern: Any, symbols: str) -> tuple[int, ...]:
    """The place of each one's first word."""
    mentions = pattern.finditer(f"{BREAK}{symbols}{BREAK}")
    return tuple(each.end() - len(each[1].lstrip(BREAK)) - 1 for each in mentions if each[1])


def after_cancelling(sentence: Sentence, typed: str) -> str:
    """What a message goes on to ask for, if it starts by leaving the task in hand."""
    if len(words := sentence.words) < 2 or not grammar().leaving.match(words[:_LONGEST_LEAVING]):
        return ""
    for last, following in pairwise(islice(WORD.finditer(typed), _LONGEST_LEAVING + 1)):
        start = Sentence.of(typed[: last.end()])
        if grammar().leaving.fullmatch(start.words) and not declines("cancel", start):
            rest = typed[following.start() :].strip()
            is_parted = PUNCTUATION.search(typed[last.end() - 1 : following.start()])
            if is_parted or grammar().run_on.match(_opening(typed[last.start() :])):
                return "" if grammar().carrying_on.match(_opening(rest)) else rest
    return ""


def _opening(typed: str) -> str:
    return Sentence.of(typed[:_OPENING_CHARS]).words

"""What each phrase of a reply says to a yes/no question."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from skills.services.answers.lexicon import (
    Common,
    Found,
    Lexicon,
    Phrase,
    merged,
    phrases_of,
    stem,
    without_article,
)
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import YES_NO, vocabulary
from skills.services.answers.tokens import Token, tokenise
from skills.services.answers.words import word_table, words_in_all_languages
from skills.services.text.scripts import UNSPACED, script_of


class Said(StrEnum):
    """The lists of `yes_no.toml`."""

    YES = "yes"
    OPENING_YES = "opening_yes"
    AGREEMENT = "agreements"
    CERTAINTY = "certainties"
    NO = "no"
    REFUSAL = "refusals"
    RESERVATION = "reservations"
    EXPLANATION = "explanations"
    NEGATION = "negations"
    DOUBT = "doubts"
    # What these say depends on the question and on their place.
    ACTION = "actions"
    UNDOING = "undoings"
    OBJECT = "objects"
    DETAILS = "details"
    OPINION = "opinions"
    # The words around an answer, which are listed elsewhere.
    QUESTION = "questions"
    FILLER = "fillers"


class Asked(NamedTuple):
    words: list[str]  # what the question is about, in its order; none if it denies any of it
    goes_ahead: bool  # unlike "Cancel the booking?", to which "book it" is no yes


POSITIVE = {Said.YES, Said.OPENING_YES, Said.AGREEMENT, Said.CERTAINTY}
NEGATIVE = {Said.NO, Said.REFUSAL, Said.NEGATION}
AROUND = (None, Said.FILLER, Said.QUESTION)
_SUBJECT = (None, Said.RESERVATION, Said.UNDOING, Said.ACTION, Said.OBJECT)
_FROM_COMMON: dict[object, Said] = {
    Common.NEGATION: Said.RESERVATION,
    Common.QUESTION: Said.QUESTION,
    Common.DOUBT: Said.DOUBT,
}


class Reply:
    def __init__(self, tokens: list[Token], prompt: Prompt, language: str | None) -> None:
        self._tokens = tokens
        self._as_listed = _lexicon(language).read(tokens)
        self._meanings = {each.meaning for each in self._as_listed}
        has_subject = not self._meanings.isdisjoint(_SUBJECT)
        self._asked = _asked(prompt, language) if has_subject else Asked([], goes_ahead=False)
        self.phrases = self._settled()

    def repeats_question(self) -> bool:
        """Whether its own words are the question's verb or all of them: "send" for "Send 50?".

        Any other part could narrow it: "yes, the mugs" to "Return the blanket and the mugs?".
        """
        asked = self._asked.words
        unknown = indexes(each for each in self.phrases if each.meaning is None)
        own = _stems(self._as_listed, self._tokens).items()
        words = [word for index, word in own if index in unknown or word in asked]
        verb = asked[:2] if asked and script_of(asked[0][0]) in UNSPACED else asked[:1]
        return words == verb or set(words) == set(asked)

    def _settled(self) -> list[Found[Said]]:
        phrases: list[Found[Said]] = []
        before: dict[int, list[Said | None]] = {}  # by clause
        for each in self._as_listed:
            in_clause = before.setdefault(self._tokens[each.start].clause, [])
            in_clause.append(self._meaning(each, in_clause))
            phrases.append(each._replace(meaning=in_clause[-1]))
        return phrases

    def _meaning(self, phrase: Found[Said], before: list[Said | None]) -> Said | None:
        listed, word = phrase.meaning, self._tokens[phrase.start].text
        is_echo = listed in _SUBJECT and stem(word) in self._asked.words
        is_refused = Said.NEGATION in before or Said.REFUSAL in before
        match listed:
            case Said.OPINION:  # "sounds good to me", but not "yes, to me"
                said = [each for each in before if each not in (Said.FILLER, Said.OBJECT)]
                return Said.OPINION if said and said[-1] in POSITIVE else Said.DOUBT
            case Said.DETAILS:
                is_requested = not is_refused and self._is_requested(phrase.start)
                return Said.DOUBT if is_requested else Said.OBJECT
            case Said.RESERVATION | Said.UNDOING:  # "cancel", except after "Cancel the order?"
                return None if is_echo else Said.RESERVATION
            case Said.ACTION | Said.OBJECT if not self._asked.goes_ahead:
                return None
            case Said.ACTION | Said.OBJECT if is_refused:  # "I'm not ready to buy tickets"
                return Said.OBJECT
            case Said.OBJECT if Said.ACTION in self._meanings:  # "book a ride" is a new request
                return Said.OBJECT if self._is_definite(phrase.start) and not is_echo else None
            case Said.OBJECT:  # "yes, the tickets" may be a part of what was asked
                is_judged = self._meanings & {Said.AGREEMENT, Said.NEGATION}
                is_apart = is_echo or self._is_requested(phrase.start)
                return Said.OBJECT if is_judged and not is_apart else None
            case Said.ACTION:  # after "Add insurance?", "just book it" is no yes
                is_order = not self._asked.words and len(before) < 2
                return Said.AGREEMENT if is_echo or is_order or self._meanings & POSITIVE else None
        return listed

    def _is_requested(self, index: int) -> bool:
        """As in "I need the correct details", which confirms nothing."""
        clause, requests = self._tokens[index].clause, words_in_all_languages("yes_no", "requests")
        return any(each.clause == clause and each.text in requests for each in self._tokens[:index])

    def _is_definite(self, index: int) -> bool:
        word, previous = self._tokens[index].text, self._tokens[max(index - 1, 0)].text
        definites = words_in_all_languages("yes_no", "definites")
        return previous in definites or without_article(word) != word


def indexes(found: Iterable[Found[Said]]) -> set[int]:
    return {index for each in found for index in range(each.start, each.end)}


def _asked(prompt: Prompt, language: str | None) -> Asked:
    tokens = tokenise(prompt.question)
    found = _lexicon(language).read(tokens)
    if not prompt.was_asked or any(each.meaning is Said.NEGATION for each in found):
        return Asked([], goes_ahead=False)
    whole = _lexicon(language).read(tokenise(prompt.text))
    undoes = any(each.meaning is Said.UNDOING for each in whole)
    return Asked(list(_stems(found, tokens).values()), goes_ahead=not undoes)


def _stems(found: list[Found[Said]], tokens: list[Token]) -> dict[int, str]:
    """The words that say what a sentence is about, by their index."""
    own = indexes(each for each in found if each.meaning in _SUBJECT)
    return {index: stem(tokens[index].text) for index in sorted(own)}


@cache
def _lexicon(language: str | None) -> Lexicon[Said]:
    return merged(language, _meanings, Said.DOUBT)


@cache
def _meanings(language: str) -> dict[Phrase, Said]:
    around = vocabulary(YES_NO, language).items()
    common = {phrase: _FROM_COMMON.get(meaning, Said.FILLER) for phrase, meaning in around}
    return common | phrases_of(word_table(language, "yes_no"), Said)

"""Yes or no. A false yes acts in the customer's name, so anything mixed or hedged is neither."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from itertools import dropwhile, groupby, islice, pairwise

from skills.services.answers.lexicon import (
    Common,
    Found,
    Lexicon,
    Phrase,
    merged,
    phrases_of,
    stem,
    table_language,
)
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.remainder import YES_NO, Remainder, vocabulary
from skills.services.answers.tokens import Token, tokenise
from skills.services.answers.words import word_table
from skills.services.text.scripts import UNSPACED, script_of

_MOST_TOKENS = 30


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
    # The words around an answer, which are listed elsewhere.
    QUESTION = "questions"
    FILLER = "fillers"


Clause = list[Said]

_POSITIVE = {Said.YES, Said.OPENING_YES, Said.AGREEMENT, Said.CERTAINTY}
_NEGATIVE = {Said.NO, Said.REFUSAL, Said.NEGATION}
_AROUND = (None, Said.FILLER, Said.QUESTION)
_FROM_COMMON: dict[object, Said] = {
    Common.NEGATION: Said.RESERVATION,
    Common.QUESTION: Said.QUESTION,
    Common.DOUBT: Said.DOUBT,
}


def read_yes_no(text: str, locale: Locale, prompt: Prompt = NO_PROMPT) -> bool | None:
    tokens, language = tokenise(text), table_language(locale)
    if len(tokens) > _MOST_TOKENS:
        return None
    asked = _asked(prompt, language)
    found = [
        # "Cancel" takes a yes back, except after "Cancel the order?".
        each._replace(meaning=None)
        if each.meaning is Said.RESERVATION and stem(tokens[each.start].text) in asked
        else each
        for each in _lexicon(language).read(tokens)
    ]
    answer = _answer(found, tokens)
    if answer is None:
        return None
    taken = _indexes(each for each in found if each.meaning not in _AROUND)
    if not answer:
        taken.update(_explained(found, tokens))
    unknown = _indexes(each for each in found if each.meaning is None)
    may_repeat = answer or any(each.meaning is Said.NEGATION for each in found)  # "don't send it"
    if may_repeat and _repeats([stem(tokens[index].text) for index in sorted(unknown)], asked):
        taken |= unknown
    return answer if Remainder(YES_NO, language, NO_PROMPT).allows(text, tokens, taken) else None


def _answer(found: list[Found[Said]], tokens: list[Token]) -> bool | None:
    clauses = [
        _negated([each.meaning for each in phrases if each.meaning and each.meaning not in _AROUND])
        for _, phrases in groupby(found, lambda phrase: tokens[phrase.start].clause)
    ]
    said = {meaning for clause in clauses for meaning in clause}
    yes, no = bool(said & _POSITIVE), bool(said & _NEGATIVE)
    if yes == no or Said.DOUBT in said or _has_condition(found, tokens):
        return None
    # "No, I can't" is a no, and "I can't say no" is not.
    is_outright_no = no and any(clause[:1] == [Said.NO] for clause in clauses)
    return yes if is_outright_no or not said & {Said.RESERVATION, Said.EXPLANATION} else None


def _has_condition(found: list[Found[Said]], tokens: list[Token]) -> bool:
    """As the second "si" sets in "sí, si puedes"."""
    answering = dropwhile(lambda each: each.meaning in _AROUND, found)
    return any(
        phrase.meaning is Said.OPENING_YES
        and following.meaning is not Said.OPENING_YES
        and tokens[phrase.start].clause == tokens[following.start].clause
        for phrase, following in pairwise(islice(answering, 1, None))
    )


def _explained(found: list[Found[Said]], tokens: list[Token]) -> list[int]:
    """The rest of a clause such as "because it is late", which can only back a no."""
    starts = [each.start for each in found if each.meaning is Said.EXPLANATION]
    return [
        index
        for start in starts
        for index in range(start, len(tokens))
        if tokens[index].clause == tokens[start].clause
    ]


def _asked(prompt: Prompt, language: str | None) -> list[str]:
    """What the question is about, in its order. Nothing if it denies any of it."""
    tokens = tokenise(prompt.question)
    found = _lexicon(language).read(tokens)
    if not prompt.was_asked or any(each.meaning is Said.NEGATION for each in found):
        return []
    own = _indexes(each for each in found if each.meaning in (None, Said.RESERVATION))
    return [stem(tokens[index].text) for index in sorted(own)]


def _repeats(words: list[str], asked: list[str]) -> bool:
    """Whether they are the question's verb or all of its words, as "send" is for "Send 50?".

    Any other part could narrow it: "yes, the mugs" to "Return the blanket and the mugs?".
    """
    verb = asked[:2] if asked and script_of(asked[0][0]) in UNSPACED else asked[:1]
    return words in (asked, verb)


def _indexes(found: Iterable[Found[Said]]) -> set[int]:
    return {index for each in found for index in range(each.start, each.end)}


def _negated(clause: Clause) -> Clause:
    """With each negation applied to what follows it: "not ok" refuses, "not sure" doubts."""
    result: Clause = []
    for meaning in clause:
        if result[-1:] != [Said.NEGATION]:
            result.append(meaning)
        else:
            result[-1] = Said.REFUSAL if meaning is Said.AGREEMENT else Said.DOUBT
    return result


@cache
def _lexicon(language: str | None) -> Lexicon[Said]:
    return merged(language, _meanings, Said.DOUBT)


@cache
def _meanings(language: str) -> dict[Phrase, Said]:
    around = vocabulary(YES_NO, language).items()
    common = {phrase: _FROM_COMMON.get(meaning, Said.FILLER) for phrase, meaning in around}
    return common | phrases_of(word_table(language, "yes_no"), Said)

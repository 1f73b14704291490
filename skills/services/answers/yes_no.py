"""Yes or no. A false yes acts in the customer's name, so anything mixed or hedged is neither."""

import re
from enum import StrEnum
from functools import cache
from itertools import groupby

from skills.services.answers.lexicon import (
    Common,
    Lexicon,
    Phrase,
    common_words,
    listed,
    merged,
    table_language,
)
from skills.services.answers.locale import Locale
from skills.services.answers.tokens import tokenise
from skills.services.text import plain

_QUESTION_MARK = re.compile("[?¿؟❓❔]")
_MOST_TOKENS = 30


class Said(StrEnum):
    """The lists of `yes_no.toml`."""

    OPENING_YES = "opening_yes"
    YES = "yes"
    AGREEMENT = "agreements"
    CERTAINTY = "certainties"
    OPENING_NO = "opening_no"
    NO = "no"
    REFUSAL = "refusals"
    RESERVATION = "reservations"
    NEGATION = "negations"
    DOUBT = "doubts"
    FILLER = "fillers"


Clause = list[Said | None]

_POSITIVE = {Said.OPENING_YES, Said.YES, Said.AGREEMENT, Said.CERTAINTY}
_NEGATIVE = {Said.OPENING_NO, Said.NO, Said.REFUSAL, Said.NEGATION}
_FROM_COMMON = {
    Common.COURTESY: Said.FILLER,
    Common.FILLER: Said.FILLER,
    Common.NEGATION: Said.RESERVATION,
    Common.DOUBT: Said.DOUBT,
}


def read_yes_no(text: str, locale: Locale) -> bool | None:
    tokens = tokenise(text)
    if len(tokens) > _MOST_TOKENS or _QUESTION_MARK.search(plain(text)):
        return None
    found = _lexicon(table_language(locale)).read(tokens)
    clauses = [
        clause
        for _, phrases in groupby(found, lambda phrase: tokens[phrase.start].clause)
        if (clause := _negated([p.meaning for p in phrases if p.meaning is not Said.FILLER]))
    ]
    said = {meaning for clause in clauses for meaning in clause}
    yes, no = bool(said & _POSITIVE), bool(said & _NEGATIVE)
    if yes == no or Said.DOUBT in said or (yes and Said.RESERVATION in said):
        return None
    if said & {None, Said.RESERVATION} and not _answers_outright(clauses):
        return None
    return yes


def _negated(clause: Clause) -> Clause:
    """With each negation applied to what follows it: "not ok" refuses, "not sure" doubts."""
    result: Clause = []
    for meaning in clause:
        if result[-1:] != [Said.NEGATION] or meaning is None:
            result.append(meaning)
        else:
            result[-1] = Said.REFUSAL if meaning in (Said.YES, Said.AGREEMENT) else Said.DOUBT
    return result


def _answers_outright(clauses: list[Clause]) -> bool:
    """Whether the first words, or a last "no", settle the matter whatever else is said."""
    first = clauses[0]
    if first[0] in (Said.OPENING_YES, Said.OPENING_NO) or clauses[-1] == [Said.NO]:
        return True
    return first[0] in (Said.YES, Said.NO) and None not in first


@cache
def _lexicon(language: str | None) -> Lexicon[Said]:
    return merged(language, _meanings, Said.DOUBT)


@cache
def _meanings(language: str) -> dict[Phrase, Said]:
    common = {phrase: _FROM_COMMON[kind] for phrase, kind in common_words(language).items()}
    return common | listed(language, "yes_no", Said)

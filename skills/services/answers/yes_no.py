"""Yes or no. A false yes acts in the customer's name, so anything mixed or hedged is neither."""

from itertools import dropwhile, groupby, islice, pairwise

from skills.services.answers.lexicon import Found, table_language
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.remainder import YES_NO, Remainder
from skills.services.answers.tokens import Token, tokenise
from skills.services.answers.yes_no_words import AROUND, NEGATIVE, POSITIVE, Reply, Said, indexes

_MOST_TOKENS = 40
_SILENT = (*AROUND, Said.OBJECT, Said.OPINION)

Clause = list[Said]


def read_yes_no(text: str, locale: Locale, prompt: Prompt = NO_PROMPT) -> bool | None:
    tokens, language = tokenise(text), table_language(locale)
    if len(tokens) > _MOST_TOKENS:
        return None
    reply = Reply(tokens, prompt, language)
    found = reply.phrases
    if found and found[-1].meaning is Said.EXPLANATION:
        return None  # unfinished, or "不是，我说是": "no, I said yes"
    answer = _answer(found, tokens)
    if answer is None:  # "I said no" explains nothing
        found = [f._replace(meaning=None) if f.meaning is Said.EXPLANATION else f for f in found]
        answer = _answer(found, tokens)
    if answer is None:
        return None
    taken = indexes(each for each in found if each.meaning not in AROUND)
    if not answer:
        taken.update(_explained(found, tokens))
    unknown = indexes(each for each in found if each.meaning is None)
    may_repeat = answer or any(each.meaning is Said.NEGATION for each in found)  # "don't send it"
    if unknown and may_repeat and reply.repeats_question():
        taken |= unknown
    return answer if Remainder(YES_NO, language, NO_PROMPT).allows(text, tokens, taken) else None


def _answer(found: list[Found[Said]], tokens: list[Token]) -> bool | None:
    clauses = [
        _negated([each.meaning for each in phrases if each.meaning and each.meaning not in _SILENT])
        for _, phrases in groupby(found, lambda phrase: tokens[phrase.start].clause)
    ]
    said = {meaning for clause in clauses for meaning in clause}
    yes, no = bool(said & POSITIVE), bool(said & NEGATIVE)
    if yes == no or Said.DOUBT in said or _has_condition(found, tokens):
        return None
    # "No, I can't" is a no, and "I can't say no" is not.
    is_outright_no = no and any(clause[:1] in ([Said.NO], [Said.REFUSAL]) for clause in clauses)
    return yes if is_outright_no or not said & {Said.RESERVATION, Said.EXPLANATION} else None


def _has_condition(found: list[Found[Said]], tokens: list[Token]) -> bool:
    """As the second "si" sets in "sí, si puedes"."""
    answering = dropwhile(lambda each: each.meaning in AROUND, found)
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


def _negated(clause: Clause) -> Clause:
    """With each negation applied to what follows it: "not ok" refuses, "not sure" doubts."""
    result: Clause = []
    for meaning in clause:
        if result[-1:] != [Said.NEGATION]:
            result.append(meaning)
        else:
            result[-1] = Said.REFUSAL if meaning is Said.AGREEMENT else Said.DOUBT
    return result

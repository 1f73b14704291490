"""Words that hold both a number and what it counts: "just me", "ليلتين"."""

from functools import cache

from skills.services.answers.lexicon import Lexicon, Phrase, merged
from skills.services.answers.prompt import Prompt
from skills.services.answers.things import Family, named_in
from skills.services.answers.tokens import Token, tokenise, words_of
from skills.services.answers.words import word_table

_FAMILIES = (Family.COUNT, Family.MEASURE)


def with_counts_spelled_out(
    tokens: list[Token], prompt: Prompt, language: str | None
) -> list[Token]:
    """With "just me" as "1 person", if the question is about people."""
    asked = named_in(prompt.text, _FAMILIES, language)
    spelled: list[Token] = []
    for start, end, count in _lexicon(language).read(tokens):
        if count and asked & named_in(count, _FAMILIES, language):
            spelled += [each._replace(clause=tokens[start].clause) for each in tokenise(count)]
        else:
            spelled += tokens[start:end]
    return spelled


@cache
def _lexicon(language: str | None) -> Lexicon[str]:
    return merged(language, _implied_in, "")


def _implied_in(language: str) -> dict[Phrase, str]:
    table = word_table(language, "number").get("implied", {})
    return {words_of(phrase): count for count, phrases in table.items() for phrase in phrases}

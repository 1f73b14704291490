"""A date or a time inside a sentence: "I want to check in on March 2nd"."""

from skills.services.answers.dates.grammar import Wanted, grammar_of, joined_readings
from skills.services.answers.dates.phrases import places, split
from skills.services.answers.dates.resolve import Facts
from skills.services.answers.lexicon import table_language
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import WHEN, Remainder
from skills.services.answers.things import names_other_event
from skills.services.answers.tokens import is_question
from skills.services.answers.words import known_languages
from skills.services.text.normalising import normalise

_LONGEST_ANSWER = 200


def read_alone(text: str, locale: Locale, wanted: Wanted) -> list[Facts]:
    """What a text may say that holds nothing but the grammar's forms."""
    if len(text) > _LONGEST_ANSWER:
        return []
    words = split(text)
    for languages in _languages(locale):
        grammars = map(grammar_of, languages)
        if readings := [f for each in grammars for f in each.read(words, locale.region, wanted)]:
            return readings
    return []


def read_sentence(text: str, locale: Locale, wanted: Wanted, prompt: Prompt) -> list[Facts]:
    """The same where harmless words may stand around the forms."""
    if len(text) > _LONGEST_ANSWER:
        return []
    may_be_alone = not (prompt.was_asked and is_question(text))
    if may_be_alone and (readings := read_alone(text, locale, wanted)):
        is_plan = any(facts.get("tense") == "future" for facts in readings)
        is_other = is_plan and names_other_event(text, prompt.text, table_language(locale))
        return [] if is_other else readings
    # Even in passing every word counts: "I ordered a lamp on Friday" books nothing for Friday.
    remainder = Remainder(WHEN, table_language(locale), Prompt(prompt.text))
    for languages in _languages(locale):
        readings = [
            facts
            for language in languages
            for facts in _among_words(normalise(text), language, locale.region, wanted, remainder)
        ]
        if readings:
            return readings
    return []


def _among_words(
    text: str, language: str, region: str | None, wanted: Wanted, remainder: Remainder
) -> list[Facts]:
    found = places(text)
    forms = grammar_of(language).search(tuple(each.word for each in found), region, wanted)
    spans = [(found[start].start, found[end - 1].end) for start, end, _ in forms]
    if not spans or not remainder.allows_spans(text, spans):
        return []
    readings: list[Facts] = [{}]
    for _, _, more in forms:
        readings = joined_readings(readings, more)
    return readings


def _languages(locale: Locale) -> list[list[str]]:
    """The turn's language, and then all the others, since the turn's is often only a guess."""
    return [[locale.language], [each for each in known_languages() if each != locale.language]]

"""Dates as people type them. Every word must be accounted for, and only one date may fit."""

from datetime import date
from functools import cache

from skills.services.answers.dates.grammar import DATE
from skills.services.answers.dates.resolve import Facts, Prefer, resolve
from skills.services.answers.dates.sentences import read_sentence
from skills.services.answers.lexicon import Lexicon
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.tokens import tokenise, words_of
from skills.services.answers.words import words_in_all_languages

__all__ = ["read_date"]


def read_date(text: str, locale: Locale, prefer: Prefer, prompt: Prompt = NO_PROMPT) -> date | None:
    """The one date that the text names. `prefer` decides where it names no year or week."""
    readings = read_sentence(text, locale, DATE, prompt)
    if any("unclear" in facts for facts in readings):
        return None
    is_story = prefer == "future" and any(facts.get("tense") == "past" for facts in readings)
    if is_story and _asks_ahead(prompt):
        return None  # "I bought it on Monday" does not say when the courier should come
    dates = {resolve(facts, locale.today, prefer) for facts in readings} - {None}
    day = dates.pop() if len(dates) == 1 else None
    if day and day > locale.today and any(_is_past(facts, prefer) for facts in readings):
        return None  # 3/14/27 in 2026 is as likely a slip as a day in 1927
    return day


def _is_past(facts: Facts, prefer: Prefer) -> bool:
    return "short_year" in facts and "past" in (prefer, facts.get("tense"))


def _asks_ahead(prompt: Prompt) -> bool:
    found = {each.meaning for each in _tenses().search(tokenise(prompt.question))}
    return found == {"asks_ahead"}


@cache
def _tenses() -> Lexicon[str]:
    keys = ("asks_ahead", "asks_behind")
    return Lexicon(
        {words_of(each): key for key in keys for each in words_in_all_languages("dates", key)}
    )

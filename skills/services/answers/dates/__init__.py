"""Dates as people type them. Every word must be accounted for, and only one date may fit."""

from datetime import date

from skills.services.answers.dates.grammar import DATE
from skills.services.answers.dates.resolve import Facts, Prefer, resolve
from skills.services.answers.dates.sentences import read_sentence
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt

__all__ = ["read_date"]


def read_date(text: str, locale: Locale, prefer: Prefer, prompt: Prompt = NO_PROMPT) -> date | None:
    """The one date that the text names. `prefer` decides where it names no year or week."""
    readings = read_sentence(text, locale, DATE, prompt)
    if any("unclear" in facts for facts in readings):
        return None
    dates = {resolve(facts, locale.today, prefer) for facts in readings} - {None}
    day = dates.pop() if len(dates) == 1 else None
    if day and day > locale.today and any(_is_past(facts, prefer) for facts in readings):
        return None  # 3/14/27 in 2026 is as likely a slip as a day in 1927
    return day


def _is_past(facts: Facts, prefer: Prefer) -> bool:
    return "short_year" in facts and "past" in (prefer, facts.get("tense"))

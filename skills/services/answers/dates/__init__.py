"""Dates as people type them. Every word must be accounted for, and only one date may fit."""

from datetime import date

from skills.services.answers.dates.grammar import Form, Wanted, read_facts
from skills.services.answers.dates.resolve import Facts, Prefer, resolve
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.tokens import is_question

__all__ = ["read_date"]

_LONGEST_ANSWER = 200
_DATE = Wanted(frozenset({Form.DATE}), frozenset({Form.TIME, Form.STRETCH, Form.IGNORED}))


def read_date(text: str, locale: Locale, prefer: Prefer, prompt: Prompt = NO_PROMPT) -> date | None:
    """The one date that the whole text names. `prefer` decides where it names no year or week."""
    if len(text) > _LONGEST_ANSWER or (prompt.was_asked and is_question(text)):
        return None
    readings = read_facts(text, locale, _DATE)
    dates = {resolve(facts, locale.today, prefer) for facts in readings} - {None}
    day = dates.pop() if len(dates) == 1 else None
    if day and day > locale.today and any(_is_past(facts, prefer) for facts in readings):
        return None  # 3/14/27 in 2026 is as likely a slip as a day in 1927
    return day


def _is_past(facts: Facts, prefer: Prefer) -> bool:
    return "short_year" in facts and "past" in (prefer, facts.get("tense"))

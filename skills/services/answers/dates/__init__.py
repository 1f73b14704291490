"""Dates as people type them."""

from datetime import date
from typing import Literal

from skills.services.answers.locale import Locale
from skills.services.text import bare


def read_date(text: str, locale: Locale, prefer: Literal["future", "past"]) -> date | None:
    try:
        return date.fromisoformat(bare(text))
    except ValueError:
        return None

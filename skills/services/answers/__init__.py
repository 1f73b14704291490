"""Reads a customer's answer. One that could mean two values is no answer."""

from typing import Any

from skills.services import patterns
from skills.services.answers.choice import names_of, read_choice
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.dates import read_date
from skills.services.answers.locale import Locale
from skills.services.answers.number import read_number
from skills.services.answers.tokens import is_question
from skills.services.answers.yes_no import read_yes_no
from skills.services.definition import Validation
from skills.services.scripts import joins_words, script_of
from skills.services.text import fold_digits, trim

__all__ = ["Locale", "find_answer", "is_question", "names_of", "read_answer", "whole_matches"]


def find_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The same for text that was not written in reply, such as an opening message."""
    return read_answer(validation, text, locale, prompt)


def read_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The value to store, or None if the answer is rejected."""
    text = trim(text)
    if validation.regex:
        text = _fitting_part(fold_digits(text), validation.regex, validation.extract)
    if not text:
        return None
    match validation.type:
        case "text":
            return text
        case "email":
            return read_email(text)
        case "phone":
            return read_phone(text, locale)
        case "number":
            number = read_number(text, locale)
            return number if number is not None and validation.allows(number) else None
        case "choice":
            index = read_choice(text, validation.options, locale)
            return None if index is None else validation.options[index].stored
        case "yes_no":
            return read_yes_no(text, locale)
        case "date":
            day = read_date(text, locale, validation.prefer)
            return day.isoformat() if day else None


def _fitting_part(text: str, pattern: str, extract: bool) -> str:
    if not extract:
        return text if patterns.matches_whole(pattern, text) else ""
    found = whole_matches(pattern, text)
    return found.pop() if len(found) == 1 else ""


def whole_matches(pattern: str, text: str) -> set[str]:
    return {
        text[start:end]
        for start, end in patterns.spans(pattern, text)
        if start < end and not (_is_inside_a_run(text, start) or _is_inside_a_run(text, end))
    }


def _is_inside_a_run(text: str, position: int) -> bool:
    """Eight digits out of nine are not the customer's number."""
    if position in (0, len(text)) or joins_words(text[position]):
        return False
    script = script_of(text[position])
    return script is not None and script == script_of(text[position - 1])

"""Reads a customer's answer. One that could mean two values is no answer."""

from typing import Any

from skills.services import patterns
from skills.services.answers.choice import names_of, read_choice
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.locale import Locale
from skills.services.answers.number import read_number
from skills.services.definition import Validation
from skills.services.text import fold_digits, trim

__all__ = ["Locale", "names_of", "read_answer"]


def read_answer(validation: Validation, text: str, locale: Locale) -> Any:
    """The value to store, or None if the answer is rejected."""
    text = trim(text)
    if validation.regex:
        text = fold_digits(text)
        if not patterns.matches_whole(validation.regex, text):
            return None
    match validation.type:
        case "text":
            return text or None
        case "email":
            return read_email(text)
        case "phone":
            return read_phone(text, locale)
        case "number":
            return _within(read_number(text, locale), validation)
        case "choice":
            index = read_choice(text, validation.options, locale)
            return None if index is None else validation.options[index].value


def _within(number: float | None, validation: Validation) -> float | None:
    if number is None or (validation.min is not None and number < validation.min):
        return None
    return None if validation.max is not None and number > validation.max else number

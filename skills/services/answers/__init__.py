"""Reads a customer's answer. One that could mean two values, or says more, is no answer."""

from typing import Any

from skills.services.answers.choice import names_of, read_choice
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.dates import read_date
from skills.services.answers.lexicon import table_language
from skills.services.answers.locale import Locale
from skills.services.answers.number import read_number
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import CHOICE, EMAIL, NUMBER, PATTERN, PHONE, Remainder
from skills.services.answers.tokens import is_question
from skills.services.answers.yes_no import read_yes_no
from skills.services.definition import Validation
from skills.services.text import patterns
from skills.services.text.normalising import fold_digits, trim
from skills.services.text.scripts import joins_words, script_of

__all__ = ["Locale", "find_answer", "is_question", "names_of", "read_answer", "whole_matches"]

_TOPICS = {"choice": CHOICE, "email": EMAIL, "number": NUMBER, "phone": PHONE}


def read_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The value to store for a reply to `prompt`, or None if the reply is rejected."""
    return _read(validation, text, locale, Prompt(prompt))


def find_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The same for text that was not written in reply, such as an opening message."""
    return _read(validation, text, locale, Prompt(prompt, was_asked=False))


def whole_matches(pattern: str, text: str) -> set[str]:
    return {text[start:end] for start, end in _whole_spans(pattern, text)}


def _read(validation: Validation, text: str, locale: Locale, prompt: Prompt) -> Any:
    text = trim(text)
    if validation.regex and validation.extract:
        topic = _TOPICS.get(validation.type, PATTERN)
        remainders = [Remainder(each, table_language(locale), prompt) for each in {topic, PATTERN}]
        text = _extracted(validation.regex, fold_digits(text), remainders)
    elif validation.regex:
        text = fold_digits(text)
        text = text if patterns.matches_whole(validation.regex, text) else ""
    if not text:
        return None
    match validation.type:
        case "text":
            return text
        case "email":
            return read_email(text, prompt)
        case "phone":
            return read_phone(text, locale, prompt)
        case "number":
            number = read_number(text, locale, prompt)
            return number if number is not None and validation.allows(number) else None
        case "choice":
            index = read_choice(text, validation.options, locale, prompt)
            return None if index is None else validation.options[index].stored
        case "yes_no":
            return read_yes_no(text, locale, prompt)
        case "date":
            day = read_date(text, locale, validation.prefer, prompt)
            return day.isoformat() if day else None


def _extracted(pattern: str, text: str, remainders: list[Remainder]) -> str:
    spans = _whole_spans(pattern, text)
    found = {text[start:end] for start, end in spans}
    is_answer = len(found) == 1 and any(each.allows_spans(text, spans) for each in remainders)
    return found.pop() if is_answer else ""


def _whole_spans(pattern: str, text: str) -> list[tuple[int, int]]:
    return [
        (start, end)
        for start, end in patterns.spans(pattern, text)
        if start < end and not (_is_inside_a_run(text, start) or _is_inside_a_run(text, end))
    ]


def _is_inside_a_run(text: str, position: int) -> bool:
    """Eight digits out of nine are not the customer's number."""
    if position in (0, len(text)) or joins_words(text[position]):
        return False
    script = script_of(text[position])
    return script is not None and script == script_of(text[position - 1])

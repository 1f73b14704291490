"""Reads a customer's answer. One that could mean two values, or says more, is no answer."""

from datetime import date
from typing import Any, Literal

from skills.services.answers.choice import names_of, read_choice, read_choices
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.dates import read_date
from skills.services.answers.dates.times import in_part_of_day, read_times
from skills.services.answers.extracting import extracted, whole_matches, whole_spans
from skills.services.answers.lexicon import table_language
from skills.services.answers.locale import Locale
from skills.services.answers.mentioning import only_mentions
from skills.services.answers.name import read_name
from skills.services.answers.number import read_number
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import CHOICE, EMAIL, NUMBER, PATTERN, PHONE, Remainder
from skills.services.answers.tokens import is_question
from skills.services.answers.yes_no import read_yes_no
from skills.services.definition import Validation
from skills.services.text import patterns
from skills.services.text.normalising import fold_digits, plain, trim

__all__ = [
    "Locale",
    "find_answer",
    "is_question",
    "names_of",
    "only_mentions",
    "read_answer",
    "read_half_of_day",
    "whole_matches",
    "whole_spans",
    "why_rejected",
]

_TOPICS = {"choice": CHOICE, "email": EMAIL, "number": NUMBER, "phone": PHONE}
# In characters. Only free text and what a `regex` searches may be longer.
_LONGEST_ANSWER = 1000


def read_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The value to store for a reply to `prompt`, or None if the reply is rejected."""
    return _only_allowed(_read(validation, text, locale, Prompt(prompt)), validation, locale)


def find_answer(validation: Validation, text: str, locale: Locale, prompt: str = "") -> Any:
    """The same for text that was not written in reply, such as an opening message."""
    values = _read(validation, text, locale, Prompt(prompt, was_asked=False))
    return _only_allowed(values, validation, locale)


def why_rejected(
    validation: Validation, text: str, locale: Locale, prompt: str = ""
) -> Literal["half_of_day", "out_of_bounds"] | None:
    """What is wrong with a reply that was understood. None if it is accepted or not understood."""
    values = _read(validation, text, locale, Prompt(prompt))
    allowed = [value for value in values if _is_allowed(value, validation, locale)]
    if len(allowed) > 1:
        return "half_of_day"
    return "out_of_bounds" if values and not allowed else None


def read_half_of_day(
    earlier_text: str, reply: str, validation: Validation, locale: Locale
) -> str | None:
    """The time that a reply such as "pm" makes of an earlier "at 7"."""
    times = in_part_of_day(read_times(trim(earlier_text), locale), reply, locale)
    time: str | None = _only_allowed(times, validation, locale)
    return time


def _only_allowed(values: list[Any], validation: Validation, locale: Locale) -> Any:
    allowed = [value for value in values if _is_allowed(value, validation, locale)]
    return allowed[0] if len(allowed) == 1 else None


def _is_allowed(value: Any, validation: Validation, locale: Locale) -> bool:
    if validation.type == "date":
        return validation.allows_day(date.fromisoformat(value), locale.today)
    return validation.type not in ("number", "time") or validation.allows(value)


def _read(validation: Validation, text: str, locale: Locale, prompt: Prompt) -> list[Any]:
    """What the text may mean, whatever the bounds. Only a time can have two meanings."""
    text = trim(text)
    if validation.regex and validation.extract:
        topic = _TOPICS.get(validation.type, PATTERN)
        remainders = [Remainder(each, table_language(locale), prompt) for each in {topic, PATTERN}]
        text = extracted(validation.regex, fold_digits(text), remainders)
    elif validation.regex:
        text = fold_digits(text)
        text = text if patterns.matches_whole(validation.regex, text) else ""
    if not text or _is_too_long(text, validation, prompt):
        return []
    if validation.type == "time":
        values: list[Any] = read_times(text, locale, prompt)
    else:
        value = _read_one(validation, text, locale, prompt)
        values = [] if value is None else [value]
    is_one_word = text.isascii() and " " not in text
    is_mention = values and not is_one_word and only_mentions(validation, text, locale, prompt.text)
    return [] if is_mention else values


def _is_too_long(text: str, validation: Validation, prompt: Prompt) -> bool:
    """A long opening message may well be signed with an address or a phone number."""
    is_signature = validation.type in ("email", "phone") and not prompt.was_asked
    if validation.type == "text" or is_signature:
        return False
    return len(text) > _LONGEST_ANSWER or len(plain(text)) > _LONGEST_ANSWER


def _read_one(validation: Validation, text: str, locale: Locale, prompt: Prompt) -> Any:
    match validation.type:
        case "text":
            return text
        case "name":
            return read_name(text, locale, prompt)
        case "email":
            return read_email(text, prompt)
        case "phone":
            return read_phone(text, locale, prompt)
        case "number":
            return read_number(text, locale, prompt)
        case "choice" if validation.multiple:
            indexes = read_choices(text, validation.options, locale, prompt)
            return [validation.options[index].stored for index in indexes] or None
        case "choice":
            index = read_choice(text, validation.options, locale, prompt)
            return None if index is None else validation.options[index].stored
        case "yes_no":
            return read_yes_no(text, locale, prompt)
        case "date":
            day = read_date(text, locale, validation.prefer, prompt)
            return day.isoformat() if day else None

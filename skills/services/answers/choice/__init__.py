"""Which of a question's options an answer names."""

from collections.abc import Sequence

from skills.services.answers.choice.menu import Menu, names_of
from skills.services.answers.choice.one import read_one
from skills.services.answers.choice.several import read_several
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.definition import Option
from skills.services.text.spellings import unhyphenated

__all__ = ["names_of", "read_choice", "read_choices"]


def read_choice(
    text: str, options: Sequence[Option], locale: Locale, prompt: Prompt = NO_PROMPT
) -> int | None:
    """The index of the one option that the text names."""
    menu = Menu(options, locale, prompt)
    found = (read_one(each, menu) for each in _spellings(text))
    return next((index for index in found if index is not None), None)


def read_choices(
    text: str, options: Sequence[Option], locale: Locale, prompt: Prompt = NO_PROMPT
) -> list[int]:
    """The indexes of all that it names, in order. Empty if any part of it is not understood."""
    menu = Menu(options, locale, prompt)
    return next(filter(None, (read_several(each, menu) for each in _spellings(text))), [])


def _spellings(text: str) -> list[str]:
    return list(dict.fromkeys([text, unhyphenated(text)]))

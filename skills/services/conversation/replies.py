"""Reads a reply to one of the engine's own questions: a button, a label, a position, yes or no."""

from collections.abc import Mapping

from skills.services.answers import is_question, read_answer
from skills.services.definition import Option, Validation
from skills.services.flow.follow_ups import NONE
from skills.services.flow.turn_context import TurnContext
from skills.services.text.normalising import bare

YES_NO = Validation(type="yes_no")


def picked(choices: Mapping[str, str], turn_context: TurnContext) -> str | None:
    """The value of the choice that the message makes, if it makes one."""
    message, locale = turn_context.message, turn_context.locale
    if (button := message.choice) is not None:
        value = ("yes" if button else "no") if isinstance(button, bool) else str(button)
        return value if value in choices else None
    text = message.text
    named = [value for value, label in choices.items() if bare(label) == bare(text)]
    if len(named) == 1 and (NONE in choices or not is_question(text)):
        return named[0]
    is_yes = read_answer(YES_NO, text, locale)
    if NONE not in choices:
        return None if is_yes is None else "yes" if is_yes else "no"
    if is_yes is False or (is_yes and len(choices) == 2):
        return next(iter(choices)) if is_yes else NONE
    options = [
        Option.model_construct(value=value, label={locale.language: label}, synonyms=[])
        for value, label in choices.items()
    ]
    chosen: str | None = read_answer(
        Validation.model_construct(type="choice", options=options), text, locale
    )
    return chosen

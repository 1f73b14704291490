"""Turns stored replies into what a channel can show, and reads the number of a choice back."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid5

from executions.channels.adapter import Capabilities, Outgoing
from executions.channels.plain_text import without_markdown
from executions.models import ChannelMessage
from skills.services.events import Choice
from skills.services.flow.turn_context import phrase_in
from skills.services.settings import SpecialistSettings
from skills.services.text.normalising import fold_digits

_BREAKS = ("\n\n", "\n", ". ", "。", " ")  # from the best place to split at to the worst


def fit(
    messages: Sequence[ChannelMessage], capabilities: Capabilities, settings: SpecialistSettings
) -> list[Outgoing]:
    """The sends that carry these messages as one. Only the last has the last message's id."""
    last = messages[-1]
    asking = next((each for each in reversed(messages) if each.choices), last)
    choices = _choices_of(asking)
    texts = [_text_of(each, capabilities, settings) for each in messages]
    if not _fit_on_buttons(choices, capabilities):
        texts, choices = [*texts, _listed(choices)], []
    parts = split("\n\n".join(filter(None, texts)), capabilities.text_chars)
    if choices and parts:
        parts[-1:] = _with_short_end(parts[-1], capabilities.text_chars_with_buttons)
    sends = [
        Outgoing(uuid5(last.id, str(index)), part, [], "", last.language)
        for index, part in enumerate(parts)
    ]
    if sends:
        sends[-1] = replace(
            sends[-1], message=last.id, choices=choices, question_id=asking.question_id
        )
    return sends


def number_in(text: str) -> int | None:
    digits = fold_digits(text).strip().rstrip(".)")
    return int(digits) if digits.isascii() and digits.isdecimal() and len(digits) <= 3 else None


def numbered_choice(
    asked: ChannelMessage, number: int, capabilities: Capabilities
) -> Choice | None:
    """The choice that the message showed under that number, if it showed numbers."""
    choices = _choices_of(asked)
    if _fit_on_buttons(choices, capabilities) or not _can_be_numbered(choices):
        return None
    return choices[number - 1] if 1 <= number <= len(choices) else None


def split(text: str, most_chars: int) -> list[str]:
    parts, rest = [], text.strip()
    while len(rest) > most_chars:
        places = (rest.rfind(mark, most_chars // 2, most_chars) for mark in _BREAKS)
        end = next((place + 1 for place in places if place >= 0), most_chars)
        parts.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*parts, rest] if rest else parts


def _with_short_end(text: str, most_chars: int) -> list[str]:
    if len(text) <= most_chars:
        return [text]
    places = (text.find(mark, len(text) - most_chars - 1, -1) for mark in _BREAKS)
    start = next((place + 1 for place in places if place >= 0), len(text) - most_chars)
    return [text[:start].rstrip(), text[start:].lstrip()]


def _text_of(
    message: ChannelMessage, capabilities: Capabilities, settings: SpecialistSettings
) -> str:
    is_as_typed = capabilities.markdown or message.sender == ChannelMessage.Sender.AGENT
    text = (message.markdown or message.text) if is_as_typed else without_markdown(message.text)
    uncited = (each for each in message.sources if (each["url"] or each["title"]) not in text)
    articles = (" ".join(filter(None, [each["title"], each["url"]])) for each in uncited)
    lines = [phrase_in(settings, message.language, "source", article=each) for each in articles]
    return "\n\n".join(filter(None, [text, "\n".join(lines)]))


def _choices_of(message: ChannelMessage) -> list[Choice]:
    return [Choice(**each) for each in message.choices]


def _fit_on_buttons(choices: list[Choice], capabilities: Capabilities) -> bool:
    labels = {each.label for each in choices}
    are_short = all(0 < len(label) <= capabilities.label_chars for label in labels)
    return are_short and len(labels) == len(choices) <= capabilities.buttons


def _can_be_numbered(choices: list[Choice]) -> bool:
    """Among "2", "4" and "6", a typed 2 must not mean the second."""
    return all(number_in(each.label) in (None, place) for place, each in enumerate(choices, 1))


def _listed(choices: list[Choice]) -> str:
    if _can_be_numbered(choices):
        return "\n".join(f"{place}. {each.label}" for place, each in enumerate(choices, 1))
    return "\n".join(f"• {each.label}" for each in choices)

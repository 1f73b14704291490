"""Finds the words that could be values. The plain readers say what they mean."""

from skills.services.understanding.mentions.calendar import find_dates_and_times
from skills.services.understanding.mentions.names import find_named
from skills.services.understanding.mentions.numbers import find_numbers
from skills.services.understanding.mentions.options import add_options
from skills.services.understanding.mentions.shapes import (
    add_short_patterns,
    find_emails,
    find_patterns,
    find_phones,
)
from skills.services.understanding.mentions.subjects import find_subjects
from skills.services.understanding.message import Message


def find_mentions(message: Message) -> None:
    """The surest shapes first, so that the 3 of "March 3" or of "3 Main Street" is no number."""
    message.add(find_emails(message))
    message.add(find_patterns(message))
    message.add(find_phones(message))
    message.add(find_dates_and_times(message))
    add_options(message)
    message.add(find_subjects(message))
    message.add(find_named(message, with_digits=True))
    message.add(find_numbers(message))
    add_short_patterns(message)
    message.add(find_named(message, with_digits=False))

"""An option named by its time of day: "6pm" for "Evening (4pm-9pm)", "morning" for "10 am"."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import regex

from skills.services.answers.choice.menu import Menu
from skills.services.answers.choice.position import digits_in
from skills.services.answers.dates.times import in_part_of_day, read_times
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import Prompt
from skills.services.answers.tokens import is_question
from skills.services.answers.words import words_in_all_languages
from skills.services.definition import Validation

_MOST_OPTIONS = 100
_LONGEST_LABEL = 60
_PIECE = regex.compile(r"\p{Han}|[0-9][0-9:.]*|[^\s\p{Han}\p{Ps}\p{Pe}0-9,]+")
_LONGEST_TIME = 6  # pieces
_EVERY_HOUR = [f"{hour:02}:00" for hour in range(24)]
_NOT_BARE = Prompt(was_asked=False)


def read_hours(text: str, menu: Menu) -> int | None:
    has_digits = any(map(digits_in, menu.labels))
    if not (has_digits and menu.prompt.was_asked) or len(menu.options) > _MOST_OPTIONS:
        return None
    if is_question(text) and not read_times(text, menu.locale, menu.prompt):
        return None
    # Read as if in passing, since a bare number may be a position.
    times = read_times(text, menu.locale, replace(menu.prompt, was_asked=False), with_date=False)
    if not times:
        return _in_part_of_day(text, menu)
    holders = {
        index
        for index, captions in enumerate(menu.captions)
        for hours in (_hours_in(each, menu.locale) for each in captions)
        if hours and any(map(hours.allows, times))
    }
    return holders.pop() if len(holders) == 1 else None


def _in_part_of_day(text: str, menu: Menu) -> int | None:
    if not in_part_of_day(_EVERY_HOUR, text, menu.locale):
        return None
    holders = {
        index
        for index, captions in enumerate(menu.captions)
        for hours in (_hours_in(each, menu.locale) for each in captions)
        if hours and in_part_of_day([str(hours.min)], text, menu.locale)
    }
    return holders.pop() if len(holders) == 1 else None


def _hours_in(label: str, locale: Locale) -> Validation | None:
    """The stretch of the day that it names, or its one time."""
    if len(label) > _LONGEST_LABEL:
        return None
    sides = _through().split(label)
    if len(sides) == 1:
        times = read_times(label, locale, _NOT_BARE, with_date=False)
        return _shortest(times, times)
    for before, after in pairwise(sides):
        left, right = _PIECE.findall(before), _PIECE.findall(after)
        sizes = range(_LONGEST_TIME, 0, -1)
        starts = _first_time([left[-size:] for size in sizes], locale, Prompt())
        ends = _first_time([right[:size] for size in sizes], locale, _NOT_BARE)
        if hours := _shortest(starts, ends):
            return hours
    return None


def _first_time(candidates: list[list[str]], locale: Locale, prompt: Prompt) -> list[str]:
    found = (read_times(" ".join(each), locale, prompt, with_date=False) for each in candidates)
    return next(filter(None, found), [])


def _shortest(starts: list[str], ends: list[str]) -> Validation | None:
    """So "4-9pm" starts in the afternoon, and "9:00-12:00" is by day."""
    pairs = [(start, end) for start in starts for end in ends]
    if not pairs:
        return None
    start, end = min(pairs, key=lambda pair: (_length(*pair), pair[0] < "06:00", pair[0]))
    return Validation(type="time", min=start, max=end)


def _length(start: str, end: str) -> int:
    return (int(end.replace(":", "")) - int(start.replace(":", ""))) % 2400


@cache
def _through() -> regex.Pattern[str]:
    words = words_in_all_languages("times", "through")
    letter = r"[\p{Latin}\p{Arabic}]"
    return regex.compile(rf"[\p{{Pd}}~]|(?<!{letter})\L<words>(?!{letter})", words=words)

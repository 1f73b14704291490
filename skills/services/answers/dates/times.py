"""Times of day as people type them."""

from skills.services.answers.dates.grammar import Form, Wanted
from skills.services.answers.dates.resolve import Facts
from skills.services.answers.dates.sentences import read_alone, read_sentence
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.tokens import is_question

_TIME = Wanted(frozenset({Form.TIME}), frozenset({Form.IGNORED}))
_BESIDE_A_DATE = Wanted(frozenset({Form.TIME}), frozenset({Form.DATE, Form.IGNORED}))
# With no date beside it, since "Friday 15" is a day.
_BARE_TIME = Wanted(frozenset({Form.TIME, Form.BARE_TIME}), frozenset({Form.IGNORED}))
_HALF_OF_DAY = Wanted(frozenset({Form.TIME, Form.HALF_OF_DAY}), frozenset({Form.IGNORED}))
_DAY = 24 * 60
# The hours that each key of the tables `meridiem` and `period` may be said of. Twelve in the
# morning or the evening is noon to some people and midnight to others.
_HOURS = {
    "am": range(12),
    "pm": range(12, 24),
    "dawn": range(8),
    "morning": range(1, 12),
    "noon": range(11, 17),
    "afternoon": range(12, 22),
    "evening": range(13, 24),
    "night": [*range(17, 24), *range(5)],
}


def read_times(
    text: str, locale: Locale, prompt: Prompt = NO_PROMPT, *, with_date: bool = True
) -> list[str]:
    """The time that the text names as `HH:MM`, or both if it leaves the half of the day open."""
    may_be_bare = prompt.was_asked and not is_question(text)
    readings = read_alone(text, locale, _BARE_TIME) if may_be_bare else []
    readings = readings or read_sentence(
        text, locale, _BESIDE_A_DATE if with_date else _TIME, prompt
    )
    if any("unclear" in facts for facts in readings):
        return []
    found = {_times(facts) for facts in readings} - {()}
    return list(found.pop()) if len(found) == 1 else []


def in_part_of_day(times: list[str], reply: str, locale: Locale) -> list[str]:
    """Those of the times that fit a reply such as "in the evening"."""
    readings = read_sentence(reply, locale, _HALF_OF_DAY, NO_PROMPT)
    if any(facts.keys() & {"hour", "unclear"} for facts in readings):
        return []
    # After "at 12", "noon" is a part of the day rather than a time.
    named = {facts["named_hour"] for facts in readings if "named_hour" in facts}
    # And "afternoon", which the question offers, is all of the day's second half.
    halves = {facts["meridiem"] for facts in readings if "meridiem" in facts}
    parts = halves or {part for facts in readings for part in _parts_of_day(facts)}
    hours = [_HOURS[part] for part in parts] or [_HOURS["noon"] if h else [0] for h in named]
    return [time for time in times if hours and all(int(time[:2]) in each for each in hours)]


def _times(facts: Facts) -> tuple[str, ...]:
    hour: int | None = facts.get("hour", facts.get("named_hour"))
    if hour is None or facts.get("named_hour", hour) % 12 != hour % 12:
        return ()
    if "minutes_to" in facts and ("minute" in facts or (hour == 12 and "meridiem" in facts)):
        return ()  # "quarter to 12 pm" may be before noon or before midnight
    if "named_hour" in facts:
        hours = [facts["named_hour"]]
    elif not 0 < hour <= 12 or ("is_24_hour" in facts and not _parts_of_day(facts)):
        hours = [hour]
    else:
        hours = [hour % 12, hour % 12 + 12]
    offset = facts.get("minute", 0) - facts.get("minutes_to", 0)
    moments = [divmod((each * 60 + offset) % _DAY, 60) for each in hours]
    return tuple(
        f"{hour:02}:{minute:02}"
        for hour, minute in sorted(moments)
        if all(hour in _HOURS[part] for part in _parts_of_day(facts))
    )


def _parts_of_day(facts: Facts) -> list[str]:
    return [facts[name] for name in ("meridiem", "period") if name in facts]

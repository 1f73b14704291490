"""From what an answer says to the one day of which all of it is true."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Any, Literal

Prefer = Literal["future", "past"]
# By slot name. `days`, `weeks`, `months` and `years` count from the present one.
Facts = dict[str, Any]

_YEARS = range(1900, 2200)  # any other is a slip, or of another calendar
_SIDE: dict[str, Prefer] = {"next": "future", "coming": "future", "last": "past", "past": "past"}
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "year": 12}


def resolve(facts: Facts, today: date, prefer: Prefer) -> date | None:
    if "offset" in facts:
        return _counted_from_a_day(facts, today, prefer)
    prefer = _SIDE.get(facts.get("which", "")) or facts.get("tense") or prefer
    if "short_year" in facts:
        latest = today.year + (20 if prefer == "future" else 1)
        facts = {"year": latest - (latest - facts["short_year"]) % 100} | facts
    try:
        day = _candidate(facts, today, prefer)
    except (ValueError, OverflowError):  # 31 February
        return None
    return day if day and day.year in _YEARS and _fits(day, facts, today) else None


def _counted_from_a_day(facts: Facts, today: date, prefer: Prefer) -> date | None:
    """As "a week from Friday" is. In "a week from Friday, the 13th" either may be the 13th."""
    if "direction" in facts or len(facts.keys() & {"weekday", "day", "days"}) > 1:
        return None
    start = resolve({name: facts[name] for name in facts.keys() - {"offset"}}, today, prefer)
    day = start and _shifted(facts | {"direction": facts["offset"]}, start)
    return day if day and day.year in _YEARS else None


def _candidate(facts: Facts, today: date, prefer: Prefer) -> date | None:
    if "occurrence" in facts:
        return _on_calendar(facts, today, prefer)
    if "direction" in facts:
        return _shifted(facts, today + timedelta(facts.get("from_days", 0)))
    if "days" in facts:
        return today + timedelta(facts["days"])
    if "weekday" in facts and "weeks" in facts:
        return _in_week(facts["weekday"], today, facts["weeks"])
    if "day" in facts:
        return _on_calendar(facts, today, prefer)
    if "weekday" in facts and not facts.keys() & {"months", "years"}:
        return _on_weekday(facts["weekday"], facts.get("which"), today, prefer)
    return None


def _fits(day: date, facts: Facts, today: date) -> bool:
    true_of_day = {
        "day": day.day,
        "month": day.month,
        "year": day.year,
        "short_year": day.year % 100,
        "weekday": day.isoweekday(),
        "days": (day - today).days,
        "weeks": (day - _in_week(1, today, 0)).days // 7,
        "months": (day.year - today.year) * 12 + day.month - today.month,
        "years": day.year - today.year,
    }
    side = _SIDE.get(facts.get("which", ""))
    if side and (day <= today if side == "future" else day >= today):
        return False
    return all(facts.get(name, value) == value for name, value in true_of_day.items())


def _shifted(facts: Facts, start: date) -> date:
    count, unit = facts["span"].split() if "span" in facts else (facts["count"], facts["unit"])
    count = int(count) * facts["direction"]
    if unit in _DAYS_IN:
        return start + timedelta(count * _DAYS_IN[unit])
    year, month = _month_after(start, count * _MONTHS_IN[unit])
    return date(year, month, min(start.day, monthrange(year, month)[1]))


def _on_calendar(facts: Facts, today: date, prefer: Prefer) -> date | None:
    if "months" in facts:
        return _in_month(facts, *_month_after(today, facts["months"]))
    if "year" in facts or "years" in facts:
        year = facts.get("year", today.year + facts.get("years", 0))
        return _in_month(facts, year, facts["month"]) if "month" in facts else None
    step = 1 if prefer == "future" else -1
    for months in range(13):
        year, month = _month_after(today, months * step)
        day = _in_month(facts, year, month) if month == facts.get("month", month) else None
        if day and (day - today).days * step >= 0:
            return day
    return None


def _in_month(facts: Facts, year: int, month: int) -> date | None:
    """The 15th, the second Monday or the last day, if that month has one."""
    days = [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
    position = facts.get("occurrence") or facts["day"]
    if "occurrence" in facts and "weekday" in facts:
        days = [day for day in days if day.isoweekday() == facts["weekday"]]
    return days[-1] if position == -1 else dict(enumerate(days, 1)).get(position)


def _on_weekday(weekday: int, which: str | None, today: date, prefer: Prefer) -> date | None:
    step = 1 if prefer == "future" else -1
    nearest = today + timedelta(step * ((weekday - today.isoweekday()) * step % 7 or 7))
    if which in ("next", "last"):
        # Said on a Tuesday, "next Friday" is in 3 days to some people and in 10 to others.
        return nearest if nearest == _in_week(weekday, today, step) else None
    if which == "this":
        this_week = _in_week(weekday, today, 0)
        if (this_week - today).days * step >= 0:
            return this_week
        return nearest if prefer == "future" else None
    return nearest


def _in_week(weekday: int, today: date, weeks: int) -> date:
    return today + timedelta(weekday - today.isoweekday(), weeks=weeks)


def _month_after(today: date, months: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return year, month + 1

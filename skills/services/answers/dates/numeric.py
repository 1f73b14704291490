"""Dates in digits alone: 2025-03-04, 3/4, 3.4.25."""

import re

from skills.services.answers.dates.resolve import Facts

_NUMERIC = re.compile(r"(\d{1,4})([/\\.-])(\d{1,2})(?:\2(\d{4}|\d{1,2}))?")
_MONTH_FIRST = frozenset({"US", "PH", "PR", "GU", "AS", "VI", "MP", "UM", "FM", "MH", "PW"})
_YEAR_FIRST = frozenset({"CN", "TW", "JP", "KR", "KP", "MN", "HU", "LT", "IR"})
_NO_USUAL_ORDER = frozenset({"CA", "ZA", "BZ", "PA", None})


def read_numeric(word: str, region: str | None) -> list[Facts]:
    """Several readings where the region does not settle the order."""
    found = _NUMERIC.fullmatch(word)
    if not found:
        return []
    first, separator, second, last = found.groups()
    if last is None:
        is_range = separator == "-" and first[0] != "0" != second[0] and int(first) < int(second)
        if separator == "." or is_range or len(first) > 2:  # 1.5 is a number; 3-4 is 3 or 4
            return []
        month_first = region in _MONTH_FIRST or region in _YEAR_FIRST
        return _day_and_month(int(first), int(second), month_first, region in _NO_USUAL_ORDER)
    year_first = _in_year(first, [Facts(month=int(second), day=int(last))])
    if len(first) > 2 or (region in _YEAR_FIRST and len(last) < 4):
        return year_first
    either = region in _NO_USUAL_ORDER or region in _YEAR_FIRST
    readings = _in_year(
        last, _day_and_month(int(first), int(second), region in _MONTH_FIRST, either)
    )
    return readings + year_first if region is None else readings


def _in_year(year: str, readings: list[Facts]) -> list[Facts]:
    year_fact = {2: "short_year", 4: "year"}.get(len(year))
    return [{**facts, year_fact: int(year)} for facts in readings] if year_fact else []


def _day_and_month(first: int, second: int, month_first: bool, either: bool) -> list[Facts]:
    orders = [Facts(day=first, month=second), Facts(day=second, month=first)]
    if either or max(first, second) > 12:  # 25/12 is a date in one order only
        return orders
    return [orders[1] if month_first else orders[0]]

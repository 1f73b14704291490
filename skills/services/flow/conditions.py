"""The nine operators. Nothing is ever evaluated as code."""

import operator
import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import partial
from typing import Any, Literal

from skills.services.definition import Condition
from skills.services.flow.paths import Scope
from skills.services.flow.placeholders import as_number, to_text
from skills.services.text import patterns
from skills.services.text.spellings import caseless, has_text, is_same_text

ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_ISO_DATE = re.compile(r"\d{4}-\d{2}-\d{2}")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::([0-5][0-9]))?")


class Unreadable(Exception):
    """A condition can be called neither true nor false. The message quotes no data."""


def all_hold(conditions: Iterable[Condition], scope: Scope) -> bool:
    return all(holds(condition, scope) for condition in conditions)


def first_unmet(conditions: Iterable[Condition], scope: Scope) -> int | None:
    return next((at for at, each in enumerate(conditions) if not holds(each, scope)), None)


def holds(condition: Condition, scope: Scope) -> bool:
    """For triggers and rules, where what cannot be compared just does not hold."""
    try:
        return judge(condition, scope)
    except Unreadable:
        return False


def judge(condition: Condition, scope: Scope, *, is_option: bool = False) -> bool:
    """For steps, which must not take what cannot be compared for a no.

    Any spelling of a text counts, except for an option's value: "si" and "sí" may be two options.
    """
    same = partial(equal, is_same=_is_same_but_for_case if is_option else is_same_text)
    found, wanted = scope.lookup(condition.field), _wanted(condition, scope)
    is_ordering = condition.operator in ORDERINGS
    if condition.value_from and not is_ordering and any(map(_is_missing, (found, wanted))):
        return condition.operator == "neq"  # two gaps in the data are not a match
    match condition.operator:
        case "eq":
            return same(found, wanted)
        case "neq":
            return not same(found, wanted)
        case "in":
            return isinstance(wanted, list) and any(same(found, item) for item in wanted)
        case "contains" if isinstance(found, list):
            return any(same(item, wanted) for item in found)
        case "contains":
            is_text = isinstance(found, str) and _is_text(wanted)
            return is_text and has_text(found, to_text(wanted))
        case "matches":
            is_text = _is_text(found) and isinstance(wanted, str)
            return is_text and patterns.is_found(wanted, to_text(found))
        case ordering:
            if pair := _comparable(found, wanted, scope.zone):
                return bool(ORDERINGS[ordering](*pair))
            other = f'"{condition.value_from}"' if condition.value_from else to_text(wanted)
            raise Unreadable(
                f'"{condition.field}" is missing.'
                if found is None
                else f'"{condition.field}" and {other} are not two numbers, two dates or two times.'
            )


def kind_of(value: Any) -> Literal["number", "date", "time"] | None:
    """What an ordering would read the value as."""
    if as_number(value) is not None:
        return "number"
    if _as_clock(value) is not None:
        return "time"
    return "date" if _as_time(value, UTC) else None


def _is_same_but_for_case(left: str, right: str) -> bool:
    return caseless(left) == caseless(right)


def equal(
    left: Any, right: Any, is_same: Callable[[str, str], bool] = _is_same_but_for_case
) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        clock = _as_clock(left)
        return is_same(left, right) if clock is None else clock == _as_clock(right)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(partial(equal, is_same=is_same), left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(
            equal(left[key], right[key], is_same) for key in left
        )
    if (number := as_number(left)) is not None:
        return number == as_number(right)
    return left is right  # null, true and false


def _wanted(condition: Condition, scope: Scope) -> Any:
    if condition.value_from is None:
        return condition.value
    value = scope.lookup(condition.value_from)
    if condition.offset_days is None:
        return value
    try:
        day = _as_time(value, scope.zone)
        return (day + timedelta(condition.offset_days)).isoformat() if day else None
    except OverflowError:
        return None


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_text(value: Any) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool)


def _as_clock(value: Any) -> tuple[int, ...] | None:
    """A time of day, such as 09:30, as its hours, minutes and seconds."""
    found = _CLOCK.fullmatch(value.strip()) if isinstance(value, str) else None
    return tuple(map(int, found.groups("0"))) if found else None


def _as_time(value: Any, zone: tzinfo) -> date | None:
    """A date, or a timestamp in `zone`."""
    if not isinstance(value, str) or not _ISO_DATE.match(value := value.strip()):
        return None
    try:
        if _ISO_DATE.fullmatch(value):
            return date.fromisoformat(value)
        moment = datetime.fromisoformat(value)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        return None


def _comparable(left: Any, right: Any, zone: tzinfo) -> tuple[Any, Any] | None:
    for read in (as_number, _as_clock):
        if None not in (pair := (read(left), read(right))):
            return pair
    first, second = _as_time(left, zone), _as_time(right, zone)
    if first is None or second is None:
        return None
    if isinstance(first, datetime) and isinstance(second, datetime):
        return first.timestamp(), second.timestamp()
    return first.toordinal(), second.toordinal()

"""Sample tools for showroom visits. They keep nothing, so a booked time stays free."""

from calendar import SUNDAY
from datetime import date
from typing import Any

from django.utils import timezone
from pydantic import BaseModel

from skillengine.example_shop.arguments import read
from skills.tools import ToolError

_TIMES = {
    "10:00": {"en": "10 am", "ar": "10 صباحًا"},
    "12:00": {"en": "12 noon", "ar": "12 ظهرًا"},
    "16:00": {"en": "4 pm", "ar": "4 عصرًا"},
}


class _Day(BaseModel):
    day: date


class _Visit(_Day):
    time: str


def free_slots(arguments: dict[str, Any]) -> dict[str, Any]:
    times = _free_times(read(_Day, arguments).day)
    return {"slots": [{"time": time, "label": _TIMES[time]} for time in times]}


def book_slot(arguments: dict[str, Any]) -> dict[str, Any]:
    visit = read(_Visit, arguments)
    if visit.time not in _free_times(visit.day):
        raise ToolError("That time is not free.")
    return {"reference": f"V-{visit.day:%m%d}-{visit.time.replace(':', '')}"}


def _free_times(day: date) -> list[str]:
    return list(_TIMES) if day > timezone.localdate() and day.weekday() != SUNDAY else []

"""A specialist's opening hours, and the paths `now.time`, `now.weekday` and `now.open`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
)

from skills.services.definition.fields import Code
from skills.services.validation.parsing import Strict

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_AHEAD = 370
_CLOCK = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]|24:00")


def _clock(value: str) -> str:
    if not _CLOCK.fullmatch(value):
        raise ValueError('This must be a time from "00:00" to "24:00", such as "09:00".')
    return value


def _pair(times: object) -> object:
    if isinstance(times, list) and len(times) != 2:
        raise ValueError('Give an opening and a closing time, such as ["09:00", "17:00"].')
    return times


def _span(times: list[str]) -> list[str]:
    if times[0] == "24:00":
        raise ValueError('"24:00" can only be a closing time. Open at "00:00" on the next day.')
    if times[0] == times[1]:
        raise ValueError('The two times are the same. A whole day is from "00:00" to "24:00".')
    return times


def _day(value: str) -> str:
    try:
        if date.fromisoformat(value).isoformat() == value:
            return value
    except ValueError:
        pass
    raise ValueError('This must be a date, such as "2026-12-25".')


_Span = Annotated[
    list[Annotated[Code, AfterValidator(_clock)]],
    BeforeValidator(_pair),
    AfterValidator(_span),
    Field(json_schema_extra={"minItems": 2, "maxItems": 2}),
]
_Spans = Annotated[list[_Span], Field(max_length=24)]


class OpeningHours(Strict):
    """A span that closes before it opens runs past midnight, and belongs to the day it opens on."""

    mon: _Spans = []
    tue: _Spans = []
    wed: _Spans = []
    thu: _Spans = []
    fri: _Spans = []
    sat: _Spans = []
    sun: _Spans = []
    closed: Annotated[list[Annotated[Code, AfterValidator(_day)]], Field(max_length=1_000)] = []

    def is_open(self, moment: datetime) -> bool:
        """`moment` is in the specialist's time zone."""
        clock, today = f"{moment:%H:%M}", moment.date()
        return any(
            opens <= clock and (clock < closes or closes < opens)
            for opens, closes in self._spans_on(today)
        ) or any(clock < closes < opens for opens, closes in self._spans_on(today - timedelta(1)))

    def next_opening(self, moment: datetime) -> datetime | None:
        """In the same time zone. None if there is none within a year."""
        days = (moment.date() + timedelta(ahead) for ahead in range(_DAYS_AHEAD))
        openings = (
            datetime.combine(day, time.fromisoformat(opens), moment.tzinfo)
            for day in days
            for opens, _ in sorted(self._spans_on(day))
        )
        return next((opening for opening in openings if opening > moment), None)

    def _spans_on(self, day: date) -> list[list[str]]:
        return [] if day.isoformat() in self.closed else getattr(self, WEEKDAYS[day.weekday()])

    @model_serializer(mode="wrap")
    def _as_given(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # A return type would replace the fields in the JSON schema.
        return {name: each for name, each in dump(self).items() if name in self.model_fields_set}


@dataclass(frozen=True)
class Now(Mapping[str, Any]):
    """The root `now`. A part is worked out only when a path names it."""

    moment: datetime  # in the specialist's time zone
    hours: OpeningHours | None

    def __getitem__(self, part: str) -> Any:
        match part:
            case "time":
                return f"{self.moment:%H:%M}"
            case "weekday":
                return WEEKDAYS[self.moment.weekday()]
            case "open":
                return self.hours is None or self.hours.is_open(self.moment)
        raise KeyError(part)

    def __iter__(self) -> Iterator[str]:
        return iter(("time", "weekday", "open"))

    def __len__(self) -> int:
        return 3

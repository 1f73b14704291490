"""Keyset paging of history, from new to old.

A filter may match almost nothing in a long history, so one query scans at most `SCAN_ROWS` rows.
A page can therefore be short or empty, and still have a next one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from skills.models.bounds import SCAN_ROWS
from skills.services.errors import Invalid

M = TypeVar("M", bound=Model)

BATCH_ROWS = 200  # of an export

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_NO_ID = UUID(int=0)  # sorts past every row of its moment


@dataclass(frozen=True)
class Cursor:
    """The last row that was looked at."""

    moment: datetime
    id: UUID

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        microseconds, _, row_id = text.partition("_")
        try:
            return cls(_EPOCH + int(microseconds) * _MICROSECOND, UUID(row_id))
        except (ValueError, OverflowError):
            raise Invalid.at("", "This link to a page of history is damaged.") from None

    def __str__(self) -> str:
        return f"{(self.moment - _EPOCH) // _MICROSECOND}_{self.id.hex}"


@dataclass(frozen=True)
class ResultPage(Generic[M]):
    rows: list[M]
    next: Cursor | None  # None at the end of history
    is_cut_short: bool = False  # the scan reached its limit before the page was full


@dataclass(frozen=True)
class Paginator(Generic[M]):
    scope: QuerySet[M]  # rows that an index has sorted by `time_field`
    matching: QuerySet[M]  # those of `scope` that the filters ask for
    time_field: str
    since: datetime
    until: datetime  # not included

    def page(self, after: Cursor | None, size: int) -> ResultPage[M]:
        # A query gets one bound on either side: given two, SQLite may scan from the looser.
        start = after if after and after.moment < self.until else Cursor(self.until, _NO_ID)
        scan_end = self._scan_end(start.moment)
        matching = self.matching.filter(
            Q((f"{self.time_field}__range", (scan_end or self.since, start.moment))),
            ~Q((self.time_field, start.moment), pk__gte=start.id),
        )
        rows = list(matching.order_by(f"-{self.time_field}", "-pk")[: size + 1])
        if len(rows) > size:
            last = rows[size - 1]
            return ResultPage(rows[:size], Cursor(getattr(last, self.time_field), last.pk))
        if scan_end:
            return ResultPage(rows, Cursor(scan_end, _NO_ID), is_cut_short=True)
        return ResultPage(rows, None)

    def __iter__(self) -> Iterator[M]:
        after: Cursor | None = Cursor(self.until, _NO_ID)
        while after:
            page = self.page(after, BATCH_ROWS)
            yield from page.rows
            after = page.next

    def _scan_end(self, start: datetime) -> datetime | None:
        """The time of the row that is `SCAN_ROWS` older than `start`, if there is one."""
        field = self.time_field
        older = self.scope.filter(Q((f"{field}__gte", self.since), (f"{field}__lt", start)))
        times = older.order_by(f"-{field}").values_list(field, flat=True)
        return next(iter(times[SCAN_ROWS - 1 : SCAN_ROWS]), None)

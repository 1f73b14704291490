"""Reads history from new to old. Whatever the filter, a query looks at one stretch of it only."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from executions.runtime import capacity
from skills.services.errors import Invalid

M = TypeVar("M", bound=Model)

PAGE_ROWS = 50
BATCH_ROWS = 200
STRETCH_ROWS = 20_000
PATIENCE_SECONDS = 1.0  # after which a page shows what it has, and offers to look further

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
class Found(Generic[M]):
    rows: list[M]
    rest: Cursor | None  # None at the end of history

    @property
    def is_cut_short(self) -> bool:
        return self.rest is not None and len(self.rows) < PAGE_ROWS


@dataclass(frozen=True)
class Walk(Generic[M]):
    scope: QuerySet[M]  # rows that an index has sorted by `clock`
    wanted: QuerySet[M]  # those of `scope` that are looked for
    clock: str
    since: datetime
    until: datetime  # not included

    def page(self, after: Cursor | None) -> Found[M]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        rows: list[M] = []
        while True:
            found = self._step(after, PAGE_ROWS + 1 - len(rows))
            rows, after = rows + found.rows, found.rest
            if len(rows) > PAGE_ROWS:
                return Found(rows[:PAGE_ROWS], self._cursor(rows[PAGE_ROWS - 1]))
            if after is None or time.monotonic() >= deadline:
                return Found(rows, after)

    def __iter__(self) -> Iterator[M]:
        after = None
        while True:
            found = self._step(after, BATCH_ROWS)
            capacity.release_connection()  # the reader may be a slow download
            yield from found.rows
            if (after := found.rest) is None:
                return

    def _step(self, after: Cursor | None, most: int) -> Found[M]:
        # One bound on either side: given two, SQLite may scan from the looser.
        start = after if after and after.moment < self.until else Cursor(self.until, _NO_ID)
        older = self.scope.filter(self._time("gte", self.since), self._time("lt", start.moment))
        times = older.order_by(f"-{self.clock}").values_list(self.clock, flat=True)
        edge = next(iter(times[STRETCH_ROWS - 1 : STRETCH_ROWS]), None)
        rows = self.wanted.filter(
            self._time("range", (edge or self.since, start.moment)),
            ~Q((self.clock, start.moment), pk__gte=start.id),
        )
        found = list(rows.order_by(f"-{self.clock}", "-pk")[:most])
        if len(found) == most:
            return Found(found, self._cursor(found[-1]))
        return Found(found, Cursor(edge, _NO_ID) if edge else None)

    def _time(self, lookup: str, value: object) -> Q:
        return Q((f"{self.clock}__{lookup}", value))

    def _cursor(self, row: M) -> Cursor:
        return Cursor(getattr(row, self.clock), row.pk)

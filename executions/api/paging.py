"""Pages of history that cost the same however much there is. One may be short, and have a next."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.db.models import OuterRef, Q, QuerySet
from pydantic import BaseModel
from rest_framework.pagination import Cursor
from rest_framework.response import Response

from executions.api.filters import HistoryFilters
from executions.models.lookups import any_of
from skills.api.listing import ListView, ModelType, SignedCursorPagination
from skills.api.scope import within_reach
from skills.models.bounds import SCAN_ROWS, count_within

PAGE_BYTES = 4_000_000  # parsed, JSON may take over twenty times as much
_MICROSECOND = timedelta(microseconds=1)


class HistoryListView(ListView):
    """Its `ordering` begins with a time, the latest first."""

    filters: ClassVar[type[HistoryFilters]]
    large_columns: ClassVar[tuple[str, ...]]  # that count towards `PAGE_BYTES`

    def history_page(
        self, rows: QuerySet[ModelType], describe: Callable[[ModelType], BaseModel]
    ) -> Response:
        """`rows` may be of every organization. The filters keep to the caller's."""
        rows = self._reached(rows)
        filters = self.filters(self.request.query_params, rows, self.actor.organization_id)
        filters.require_valid()
        pager = _BoundedPagination(self.ordering, filters.scanned(), self.large_columns)
        shown: list[ModelType] = pager.paginate_queryset(filters.qs, self.request) or []
        return pager.get_paginated_response([describe(row) for row in shown])

    def _reached(self, rows: QuerySet[ModelType]) -> QuerySet[ModelType]:
        if self.actor.specialist_id and self.request.query_params.get("thread"):
            # In a subquery, or SQLite would read the specialist's index and not the thread's.
            itself = rows.model._default_manager.filter(pk=OuterRef("pk"))
            return rows.filter(any_of(within_reach(self.actor, itself)))
        return within_reach(self.actor, rows)


class _BoundedPagination(SignedCursorPagination):
    def __init__(
        self, ordering: tuple[str, ...], scanned: QuerySet[Any] | None, columns: tuple[str, ...]
    ) -> None:
        super().__init__(ordering)
        self._scanned, self._large_columns = scanned, columns
        self._time_field = ordering[0].removeprefix("-")
        self._fitting: int | None = None

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        start = self.decode_cursor(request) or Cursor(0, False, None)
        if end := self._scan_end(start):
            queryset = queryset.filter(self._time("lte" if start.reverse else "gte", end))
        wanted = self._past(start, queryset)[start.offset :][: self.get_page_size(request)]
        self._fitting = count_within(wanted, PAGE_BYTES, *self._large_columns)
        page: list[Any] | None = super().paginate_queryset(queryset, request, view)
        if end and start.reverse and not self.has_previous:
            self.has_previous, self.previous_position = True, str(end)
        if end and not start.reverse and not self.has_next:
            self.has_next, self.next_position = True, str(end)
        if not page and (edge := end or start.position):  # the way back includes the row there
            moment = datetime.fromisoformat(str(edge))
            if start.reverse:
                self.next_position = str(moment + _MICROSECOND)
            else:
                self.previous_position = str(moment - _MICROSECOND)
        return page

    def get_page_size(self, request: Any) -> int:
        return self._fitting or super().get_page_size(request)

    def _scan_end(self, start: Cursor) -> datetime | None:
        if self._scanned is None:
            return None
        rows = self._past(start, self._scanned).order_by(f"-{self._time_field}")  # the index alone
        times = rows.values_list(self._time_field, flat=True)
        return next(iter(times[SCAN_ROWS - 1 : SCAN_ROWS]), None)

    def _past(self, start: Cursor, rows: QuerySet[Any]) -> QuerySet[Any]:
        """In the order in which DRF will read them."""
        rows = rows.order_by(*self.ordering)
        if start.position:
            rows = rows.filter(self._time("gt" if start.reverse else "lt", start.position))
        return rows.reverse() if start.reverse else rows

    def _time(self, lookup: str, moment: object) -> Q:
        return Q((f"{self._time_field}__{lookup}", moment))

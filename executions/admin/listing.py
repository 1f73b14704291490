"""What the two lists of history, and their exports, have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from executions.admin.filters import HistoryFilters
from executions.admin.pagination import Cursor, Paginator
from skills.actions.audit import record
from skills.admin.base import Page
from skills.import_export import spreadsheet
from skills.services.errors import Invalid

PAGE_ROWS = 50


class HistoryList(Page, ABC):
    """With `export` in its address, the whole list as CSV."""

    section = "history"
    name: ClassVar[str]
    filters: ClassVar[type[HistoryFilters]]
    columns: ClassVar[Sequence[str]]  # of the export; `{zone}` is the time zone

    def load(self) -> None:
        self.form = self.filters(self.request.GET, self.organization.id)

    @abstractmethod
    def exported(self, paginator: Paginator[Any], zone: tzinfo) -> Iterator[Sequence[object]]:
        """Read after the view has returned, when the browser's zone is no longer active."""

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if "export" not in request.GET:
            return self.render()
        if not self.form.is_valid():
            field = next(field for field in self.form if field.errors)
            raise Invalid.at("", f"{field.label}: {field.errors[0]}")
        record(self.actor, "organization.export_history", self.organization, what=self.name)
        zone = timezone.get_current_timezone()
        header = [column.format(zone=zone) for column in self.columns]
        name = f"{self.name}-{timezone.localdate()}"
        return spreadsheet.download(name, header, self.exported(self.form.paginator(), zone))

    def context(self) -> dict[str, Any]:
        if not self.form.is_valid():
            return {"form": self.form}
        after = self.request.GET.get("after")
        return {
            "form": self.form,
            "found": self.form.paginator().page(Cursor.parse(after) if after else None, PAGE_ROWS),
            "is_filtered": any(self.form.cleaned_data.values()),
        }


def spreadsheet_time(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}" if moment else ""

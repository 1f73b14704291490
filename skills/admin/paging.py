"""Numbered pages of a list that may be too long to count."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet

from skills.models.bounds import MOST_COUNTED, count_up_to

_LAST_PAGE = 100_000  # keeps a typed number inside the database's integers


class BoundedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only a little way past the page that was asked for."""

    def __init__(self, rows: QuerySet[Any], size: int, asked: str) -> None:
        super().__init__(rows, size)
        number = int(asked) if asked.isdecimal() and len(asked) < 19 else 1
        self.rows = rows
        self.most = (min(max(number, 1), _LAST_PAGE) - 1) * size + max(MOST_COUNTED, size)

    @cached_property
    def count(self) -> int:
        return count_up_to(self.rows, self.most + 1)

    @property
    def has_more(self) -> bool:
        """Than `most`."""
        return self.count > self.most

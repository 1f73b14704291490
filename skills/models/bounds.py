"""Reading a bounded part of rows that grow without end."""

from itertools import accumulate, takewhile
from typing import Any

from django.db.models import BigIntegerField, Func, QuerySet

SCAN_ROWS = 20_000  # that one page looks through for a filter that no index serves
MOST_COUNTED = 1_000


class _Bytes(Func):
    """Of a text column. PostgreSQL knows this without reading the text."""

    function = "octet_length"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template="length(CAST(%(expressions)s AS BLOB))")


def count_up_to(rows: QuerySet[Any], most: int) -> int:
    return rows.values("pk")[:most].count()


def count_within(rows: QuerySet[Any], most_bytes: int, *columns: str) -> int:
    """How many of the first rows have, in these columns, at most that many bytes. At least 1."""
    sizes = rows.values_list(*map(_Bytes, columns)).iterator(100)
    totals = accumulate(sum(filter(None, row)) for row in sizes)
    return sum(1 for _ in takewhile(lambda total: total <= most_bytes, totals)) or 1

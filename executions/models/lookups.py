from typing import Any

from django.db.models import Q, QuerySet, Subquery
from django.db.models.lookups import IsNull


def any_of(rows: QuerySet[Any]) -> Q:
    """As `Exists`, which PostgreSQL may answer by reading the whole table. This stays a lookup."""
    return Q(IsNull(Subquery(rows.values("pk")[:1]), False))

"""Deleting many rows beside live turns and other jobs."""

import time
from collections.abc import Iterator
from typing import TypeVar
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet

from skills.models.tenancy import TenantModel

BATCH_ROWS = 200

ModelType = TypeVar("ModelType", bound=TenantModel)


def batches(rows: QuerySet[ModelType], order: str) -> Iterator[list[UUID]]:
    """The rows' ids, found with no lock held. `order` is a field that an index has them in."""
    rest = rows = rows.order_by(order, "pk")
    while batch := list(rest.values_list("pk", order)[:BATCH_ROWS]):
        yield [pk for pk, _ in batch]
        pk, last = batch[-1]
        rest = rows.filter(**{f"{order}__gte": last}).exclude(**{order: last, "pk__lte": pk})


def delete(rows: QuerySet[ModelType]) -> int:
    """Those that still fit the query. What another writer holds is left to the next round."""
    began, model = time.monotonic(), rows.model
    with transaction.atomic():
        held = list(rows.select_for_update(skip_locked=True).values_list("pk", flat=True))
        model.across_organizations.filter(pk__in=held).only("pk").delete()
    if connection.vendor == "sqlite":
        # It has one writer, and those that wait poll for it: they need a gap to find it free.
        time.sleep(time.monotonic() - began)
    return len(held)

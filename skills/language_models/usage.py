"""What every worker must agree on: the day's count of calls, and whether a model keeps failing."""

import logging
from datetime import UTC, date
from uuid import UUID, uuid4

from django.db import Error
from django.db.models import F
from django.utils import timezone

from skills import metrics
from skills.models import ModelConnection
from skills.models.plain_sql import PlainSql

logger = logging.getLogger("skills.language_models")

# One statement, so that workers cannot both take the last call.
_SPEND = """
    INSERT INTO skills_modelusage AS old (id, organization_id, specialist_id, day, calls, refusals)
    VALUES (:id, :organization, :specialist, :day, :first, 1 - :first)
    ON CONFLICT (specialist_id) DO UPDATE SET
        calls = CASE WHEN old.day < excluded.day THEN excluded.calls
            WHEN old.calls < :limit THEN old.calls + 1 ELSE old.calls END,
        refusals = CASE WHEN old.day < excluded.day THEN excluded.refusals
            WHEN old.calls < :limit THEN 0 ELSE old.refusals + 1 END,
        day = CASE WHEN old.day < excluded.day THEN excluded.day ELSE old.day END
    RETURNING refusals
"""


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def spend(organization_id: UUID, specialist_id: UUID, limit: int) -> bool:
    """Count a call, unless the day's limit has been reached."""
    values = {"id": uuid4(), "organization": organization_id, "specialist": specialist_id}
    with PlainSql().transaction() as sql:
        counts = {"day": today().isoformat(), "limit": limit, "first": min(limit, 1)}
        refusals = sql.run(_SPEND, values | counts)[0]["refusals"]
    if refusals:
        metrics.count_model_call("over_daily_limit")
    if refusals == 1:
        logger.warning(
            "Specialist %s of organization %s has reached its daily limit of %s model calls, "
            "and answers without a model until midnight UTC.",
            specialist_id,
            organization_id,
            limit,
        )
    return not refusals


def record_health(connection: ModelConnection, error: str | None) -> None:
    """A model that works and worked costs no statement."""
    if error is None and not connection.failures:
        return
    row = ModelConnection.objects.of(connection.organization_id).filter(pk=connection.pk)
    try:
        row.update(failures=F("failures") + 1 if error else 0, last_error=error or "")
    except Error:  # the answer matters more than the notice
        logger.warning("The state of model connection %s could not be stored.", connection.name)

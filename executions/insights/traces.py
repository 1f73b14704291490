"""Which run each event of a stored trace belongs to, since one turn may move several."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from executions.models import Turn

Trace = list[dict[str, Any]]


def touching(
    turns: QuerySet[Turn], run_ids: Collection[UUID]
) -> Iterator[tuple[QuerySet[Turn], str]]:
    """The turns of these runs through each of a turn's two links to runs, with its name."""
    for link in ("execution", "other_executions"):
        yield turns.filter(**{f"{link}__in": run_ids}).order_by(f"{link}__id"), link


def events_by_run(trace: object, last_run_id: UUID | None) -> dict[str, Trace]:
    """By a run's id. A run's steps stop when it ends or pauses, or with the turn if it is last."""
    events: dict[str, Trace] = defaultdict(list)
    owner = str(last_run_id)
    for event in reversed(trace) if isinstance(trace, list) else ():
        if isinstance(event, dict):
            if event.get("type") in ("run_ended", "run_paused"):
                owner = str(event.get("run_id"))
            events[owner].insert(0, event)
    return events

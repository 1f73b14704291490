"""A thread that keeps nothing between turns, or during a tool call, but JSON."""

import json
from types import SimpleNamespace
from unittest.mock import patch
from uuid import UUID

from pydantic_core import to_json

from executions.runtime import records
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.idempotency import IdempotencyKey
from skills.services.flow.thread import ThreadState

KEY = IdempotencyKey.of(None, "")


def through_json(value):
    return json.loads(to_json(value))


def stored_and_read(state: ThreadState, catalog):
    """By way of the product's own rows."""
    run, stored = state.run, None
    if run:
        row = through_json(records.run_row(run))
        row |= {"id": UUID(row["id"]), "updated_at": run.last_active}
        stored = SimpleNamespace(step_id=row["current_step_id"], **row)
    thread = SimpleNamespace(
        key=SimpleNamespace(organization_id=None),
        language=state.language,
        memory=through_json(records.memory_row(state.memory)),
        run=stored,
    )
    with patch.object(records, "pinned_version", return_value=run and run.skill):
        return records.state_of(thread, catalog)


def taken_over(outcome, catalog):
    """The turn as another worker finds it, when its own has died during a tool call."""
    sealed = Checkpoint.of(outcome, KEY, 0).sealed()
    state = stored_and_read(outcome.state, catalog)
    return Checkpoint.unsealed(sealed).outcome(catalog, state, outcome.turn_context.now)


def everything_kept(outcome):
    """All that is answered, or stored in the clear."""
    rows = [{**records.run_row(run), "sealed": ""} for run in outcome.runs]
    memory = records.memory_row(outcome.state.memory)
    return to_json([records.turn_row(outcome, "t", KEY), rows, memory]).decode()

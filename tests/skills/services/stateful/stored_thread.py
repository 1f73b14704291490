"""A thread that keeps nothing between turns, or during a tool call, but JSON."""

import json
from types import SimpleNamespace
from unittest.mock import patch
from uuid import UUID

from pydantic_core import to_json

from executions.runtime import checkpoint, state_rows
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.turn_rows import turn_rows
from skills.services.flow.thread import ThreadState

KEY = IdempotencyKey.of(None, "")


def through_json(value):
    return json.loads(to_json(value))


def stored_and_read(state: ThreadState, catalog):
    """By way of the product's own rows."""
    running = [state.run] if state.run else []
    runs, stored = [*state.paused, *running], []
    for run, row in zip(runs, state_rows.run_rows(running, state.paused, ()), strict=True):
        row = through_json(row) | {"id": UUID(row["id"]), "updated_at": run.last_active}
        is_paused = row["status"] == "paused"
        stored.append(SimpleNamespace(step_id=row["current_step_id"], is_paused=is_paused, **row))
    thread = SimpleNamespace(
        key=SimpleNamespace(organization_id=None, name=state.name),
        language=state.language,
        memory=through_json(state_rows.memory_row(state.memory)),
        runs=stored,
    )
    with patch.object(state_rows, "pinned_version", side_effect=[run.skill for run in runs]):
        return state_rows.state_of(thread, catalog)


def taken_over(outcome, catalog):
    """The turn as another worker finds it, when its own has died during a tool call."""
    sealed = Checkpoint.of(outcome, KEY, 0).sealed()
    state = stored_and_read(outcome.state, catalog)
    with patch.object(checkpoint, "pinned_version", side_effect=[r.skill for r in outcome.runs]):
        return Checkpoint.unsealed(sealed).outcome(catalog, state, outcome.turn_context.now, None)


def everything_kept(outcome):
    """All that is answered, or stored in the clear."""
    rows = [{**row, "sealed": ""} for row in state_rows.run_rows(outcome.runs, outcome.paused, ())]
    memory = state_rows.memory_row(outcome.state.memory)
    return to_json([turn_rows(outcome, "t", KEY).turn, rows, memory]).decode()

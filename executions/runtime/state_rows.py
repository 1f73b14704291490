"""Between the engine's state of a thread and the store's rows.

A field of `Run` or `Memory` is stored without being named here, unless it has its default.
"""

import logging
from collections.abc import Collection, Sequence
from dataclasses import MISSING, fields, replace
from typing import Any
from uuid import UUID

from django.utils import timezone

from executions.runtime.store import Row, StoredRun, ThreadSnapshot, hex_id
from skills.catalog.live import pinned_version
from skills.encryption import WrongSecretKey, seal, unseal
from skills.services.catalog import Catalog
from skills.services.flow.run import SEALED as SEALED_IN_RUN
from skills.services.flow.run import Run
from skills.services.flow.thread import SEALED as SEALED_IN_MEMORY
from skills.services.flow.thread import Memory, ThreadState

logger = logging.getLogger(__name__)

_NOT_IN_STATE = (
    "id", "skill", "last_active", "step_id", "shown_data", "shown_context", "is_paused",
    "end_reason", "failed_reason", "new_context", *SEALED_IN_RUN,
)  # fmt: skip


def _defaults(kind: type[Run | Memory], leaving_out: Collection[str] = ()) -> dict[str, Any]:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(kind)
        if each.name not in leaving_out
    }


_RUN, _STATE, _MEMORY = _defaults(Run), _defaults(Run, _NOT_IN_STATE), _defaults(Memory)


def state_of(thread: ThreadSnapshot, catalog: Catalog) -> ThreadState:
    memory, running, paused = memory_of(thread.memory), None, []
    for stored in thread.runs:
        run = _masked_run(stored, catalog, thread.key.organization_id)
        try:
            run = replace(run, **unseal(stored.sealed)) if stored.sealed else run
        except WrongSecretKey:
            logger.error("Run %s was encrypted under a secret key that is gone", stored.id)
            if run.awaits_secret and not run.is_paused:
                memory = replace(memory, awaits_secret=True)
            # With no step to go on from, it fails, and the customer is handed over.
            run = replace(run, step_id=None)
        if run.is_paused:
            paused.append(run)
        else:
            running = run
    return ThreadState(thread.language, running, memory, tuple(paused), thread.key.name)


def memory_row(memory: Memory) -> Row:
    row = _changed(memory, _MEMORY)
    return row | {name: seal(row[name]) for name in SEALED_IN_MEMORY if name in row}


def run_rows(touched: Sequence[Run], paused: Sequence[Run], stored: Sequence[Run]) -> list[Row]:
    """What makes `paused` the stack in place of `stored`, and saves the other `touched` runs.

    The one in progress is last, since the database never lets a thread have two.
    """
    moved = [
        _run_row(run, position)
        for position, run in enumerate(paused)
        if position >= len(stored) or stored[position] is not run
    ]
    ended = [_run_row(run, 0) for run in touched if run.end_reason]
    running = [_run_row(run, len(paused)) for run in touched if run.status == "in_progress"]
    return moved + ended + running


def memory_of(row: Row) -> Memory:
    plain = {name: value for name, value in row.items() if name not in SEALED_IN_MEMORY}
    try:
        sealed = {name: unseal(token) for name in SEALED_IN_MEMORY if (token := row.get(name))}
    except WrongSecretKey:
        return Memory(**plain).lasting  # an open question may have been about what is lost
    return Memory(**plain, **sealed)


def _masked_run(stored: StoredRun, catalog: Catalog, organization_id: UUID) -> Run:
    """All that there is to a run which holds no secret."""
    skill = pinned_version(catalog, organization_id, stored.skill_id, stored.version_id)
    data, state = stored.collected_data, stored.state
    return Run(
        str(stored.id),
        skill,
        stored.updated_at,
        stored.step_id,
        data=data,
        shown_data=data,
        shown_context=state["context"],
        pending=state.get("pending_data", {}),
        is_paused=stored.is_paused,
        **state,
    )


def _run_row(run: Run, position: int) -> Row:
    is_open = run.end_reason is None
    return {
        "id": hex_id(run.id),
        "skill_id": hex_id(run.skill.id),
        "version_id": hex_id(run.skill.version_id),
        "status": run.status,
        "position": position,
        "end_reason": run.end_reason or "",
        "failed_reason": run.failed_reason or "",
        "current_step_id": run.step_id or "",
        "collected_data": run.shown_data,
        "state": _changed(run, _STATE) | {"context": run.shown_context if is_open else {}},
        "sealed": _sealed(run) if is_open else "",
        "started_at": run.last_active,  # written once, when the run is new
        "updated_at": run.last_active,
        "completed_at": None if is_open else timezone.now(),
    }


def _sealed(run: Run) -> str:
    """Blank if `_masked_run` gives the same."""
    shown = {"data": run.shown_data, "context": run.shown_context, "pending": run.pending_data}
    real = {name: getattr(run, name) for name in SEALED_IN_RUN}
    has_secrets = any(value != shown.get(name, _RUN[name]) for name, value in real.items())
    return seal(real) if has_secrets else ""


def _changed(subject: Run | Memory, defaults: dict[str, Any]) -> Row:
    values = vars(subject)
    return {name: values[name] for name, default in defaults.items() if values[name] != default}

"""Takes one turn: load the thread, decide, perform the waits, store.

The locking is optimistic: a turn reads its thread without a lock, commits only if the thread is
unchanged, and otherwise decides again. During a wait it holds a lease, and other messages queue.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID, uuid4

from django.utils import timezone

from executions.runtime import capacity, state_rows, store
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.queueing import when_free
from executions.runtime.responses import with_current_fields
from executions.runtime.store import Lease, Row, ThreadKey, ThreadSnapshot, TurnRows, WriteConflict
from executions.runtime.turn_rows import turn_rows
from skills.catalog.live import catalog_at
from skills.services import turn
from skills.services.catalog import Catalog
from skills.services.errors import ThreadBusy, ThreadErased
from skills.services.flow import secret_memory, waits
from skills.services.flow.run import Run
from skills.services.flow.thread import ThreadState
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.tools.performing import is_repeatable, performer_of, resource_of

LEASE_MARGIN_SECONDS = 10
_MOST_RESUMES = 2

Decide = Callable[[Catalog, ThreadState, Message, datetime, UUID], Outcome]


@dataclass(frozen=True)
class Reply:
    body: Row
    is_replay: bool = False


def take_turn(
    thread_key: ThreadKey, message: Message, key: IdempotencyKey, decide: Decide = turn.decide
) -> Reply:
    def attempt(thread: ThreadSnapshot) -> Reply:
        if thread.repeat:
            key.require_same_as(thread.repeat)
            return Reply(with_current_fields(thread.repeat.response), is_replay=True)
        catalog = _catalog(thread)
        state = state_rows.state_of(thread, catalog)
        if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
            return _recover(thread, catalog, state, checkpoint, message, key)
        outcome = decide(catalog, state, message, timezone.now(), uuid4())
        return _finish(thread, catalog, state, outcome, key)

    return when_free(thread_key, key.message_id, attempt)


def abandon(thread_key: ThreadKey, run_id: UUID | None = None) -> list[Run]:
    """End the thread's runs, if the one named is among them. Gives them from the bottom up."""

    def attempt(thread: ThreadSnapshot) -> list[Run]:
        is_over = run_id and run_id not in (run.id for run in thread.runs)
        return [] if is_over else _end_runs(thread, only_if_lapsed=False)

    try:
        return when_free(thread_key, None, attempt)
    except ThreadErased:
        return []


def end_if_lapsed(thread_key: ThreadKey) -> list[Run]:
    """End the thread's runs that have expired or whose skill is no longer live. Never waits."""
    thread = store.read(thread_key, None)
    try:
        return [] if thread.is_leased else _end_runs(thread, only_if_lapsed=True)
    except WriteConflict:
        return []


def _finish(
    thread: ThreadSnapshot,
    catalog: Catalog,
    stored: ThreadState,
    outcome: Outcome,
    key: IdempotencyKey,
    resumes: int = 0,
) -> Reply:
    """Perform what the turn waits for, each time after a checkpoint, and then store the turn."""
    organization_id, first_token = thread.key.organization_id, thread.token
    share = outcome.wait and capacity.calling(resource_of(outcome.wait, organization_id))
    try:
        with share or nullcontext():
            while outcome.wait:
                performer = performer_of(outcome.wait, outcome, catalog, organization_id)
                if performer.seconds:
                    checkpoint = Checkpoint.of(outcome, key, resumes).sealed()
                    lease = Lease(checkpoint, performer.seconds + LEASE_MARGIN_SECONDS)
                    thread, stored = _write(thread, stored, outcome, [], lease), outcome.state
                    capacity.release_connection()
                outcome, resumes = waits.take_result(outcome, performer.perform()), 0
                if outcome.wait:  # the last one took time, in which an operator may have acted
                    catalog = _catalog(store.read(thread.key, None))
                    if _has_lapsed(catalog, outcome.state, outcome.turn_context.now):
                        outcome = waits.withdraw(outcome)
        rows = turn_rows(outcome, thread.key.name, key)
        _write(thread, stored, outcome, [rows])
    except WriteConflict:
        if thread.token == first_token:
            raise
        return _reply_of_successor(thread, key)
    return Reply(rows.turn["response"])


def _reply_of_successor(thread: ThreadSnapshot, key: IdempotencyKey) -> Reply:
    """Another request has taken this turn over. Deciding again could double what was performed."""
    current = store.read(thread.key, key.message_id)
    thread.require_not_erased(current.last_erasure)
    if current.repeat is None:
        raise ThreadBusy("This turn took so long that another took over its thread.")
    return Reply(with_current_fields(current.repeat.response), is_replay=True)


def _recover(
    thread: ThreadSnapshot,
    catalog: Catalog,
    state: ThreadState,
    checkpoint: Checkpoint,
    message: Message,
    key: IdempotencyKey,
) -> Reply:
    """A worker died during a wait, and its lease has ended."""
    now, dead_key = timezone.now(), checkpoint.idempotency_key
    waiting = checkpoint.outcome(catalog, state, now, thread.key.organization_id)
    is_retry = key.message_id is not None and key.message_id == dead_key.message_id
    if is_retry:
        key.require_retry_of(dead_key)
        catalog.require_loaded()
        is_safe = is_repeatable(checkpoint.wait, catalog) and not _has_lapsed(catalog, state, now)
        if is_safe and checkpoint.resumes < _MOST_RESUMES:
            again, resumes = waits.retry(waiting), checkpoint.resumes + 1
            return _finish(thread, catalog, state, again, key, resumes)

    # The dead turn is stored too, so that a late retry of it cannot start the flow over.
    outcome = waits.interrupt(waiting)
    rows = [turn_rows(outcome, thread.key.name, dead_key)]
    if not is_retry:
        turn_context = replace(
            waiting.turn_context,
            turn_id=uuid4(),
            message=message,
            language=message.language or checkpoint.language,
            secrets=secret_memory.secrets_in(message, state),
        )
        runs = (turn_context.with_context(state.run),) if state.run else ()
        outcome = waits.interrupt(replace(Outcome.begin(turn_context, state), runs=runs))
        rows.append(turn_rows(outcome, thread.key.name, key))
    _write(thread, state, outcome, rows)
    return Reply(rows[-1].turn["response"])


def _end_runs(thread: ThreadSnapshot, *, only_if_lapsed: bool) -> list[Run]:
    catalog, now = _catalog(thread), timezone.now()
    state = state_rows.state_of(thread, catalog)
    ended, left = turn.end_runs(catalog, state, now, only_if_lapsed)
    if not ended:
        return []
    if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
        if left.run:  # only a paused one has lapsed, and a retry may yet finish the dead turn
            return []
        waiting = checkpoint.outcome(catalog, state, now, thread.key.organization_id)
        outcome = waits.interrupt(waiting)
        rows = turn_rows(outcome, thread.key.name, checkpoint.idempotency_key)
        _write(thread, state, outcome, [rows])
        ended = list(outcome.runs)
    else:
        touched = [*ended, left.run] if left.run else ended
        runs = state_rows.run_rows(touched, left.paused, state.paused)
        store.write(thread, thread.language or "", state_rows.memory_row(left.memory), runs)
    by_id = {run.id: run for run in ended if run.end_reason}
    return [by_id[str(each.id)] for each in thread.runs if str(each.id) in by_id]


def _has_lapsed(catalog: Catalog, state: ThreadState, now: datetime) -> bool:
    """The run in progress, or one of its callers."""
    _, left = turn.end_runs(catalog, state, now, only_if_lapsed=True)
    return state.run is not None and left.run is None


def _write(
    thread: ThreadSnapshot,
    stored: ThreadState,
    outcome: Outcome,
    turns: list[TurnRows],
    lease: Lease | None = None,
) -> ThreadSnapshot:
    runs = state_rows.run_rows(outcome.runs, outcome.paused, stored.paused)
    memory = state_rows.memory_row(outcome.state.memory)
    return store.write(thread, outcome.turn_context.language, memory, runs, turns, lease)


def _catalog(thread: ThreadSnapshot) -> Catalog:
    return catalog_at(thread.key.organization_id, thread.key.specialist_id, thread.generation)

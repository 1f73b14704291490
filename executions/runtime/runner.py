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

from executions.runtime import capacity, records, store
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.queueing import when_free
from executions.runtime.store import Lease, Row, ThreadKey, ThreadSnapshot, WriteConflict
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
            return Reply(thread.repeat.response, is_replay=True)
        catalog = _catalog(thread)
        state = records.state_of(thread, catalog)
        if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
            return _recover(thread, catalog, state, checkpoint, message, key)
        outcome = decide(catalog, state, message, timezone.now(), uuid4())
        return _finish(thread, catalog, outcome, key)

    return when_free(thread_key, key.message_id, attempt)


def abandon(thread_key: ThreadKey, run_id: UUID | None = None) -> Run | None:
    """End the thread's run, if it has one, and if that is the one named."""

    def attempt(thread: ThreadSnapshot) -> Run | None:
        is_another = thread.run and run_id not in (None, thread.run.id)
        return None if is_another else _end_run(thread, only_if_lapsed=False)

    try:
        return when_free(thread_key, None, attempt)
    except ThreadErased:
        return None


def end_if_lapsed(thread_key: ThreadKey) -> Run | None:
    """End the thread's run if it has expired or its skill is no longer live. Never waits."""
    thread = store.read(thread_key, None)
    try:
        return None if thread.is_leased else _end_run(thread, only_if_lapsed=True)
    except WriteConflict:
        return None


def _finish(
    thread: ThreadSnapshot,
    catalog: Catalog,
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
                    thread = _write(thread, outcome, [], lease)
                    capacity.release_connection()
                outcome, resumes = waits.take_result(outcome, performer.perform()), 0
                if outcome.wait:  # the last one took time, in which an operator may have acted
                    catalog = _catalog(store.read(thread.key, None))
                    if outcome.open_run and not catalog.is_live(outcome.open_run.skill.id):
                        outcome = waits.withdraw(outcome)
        row = records.turn_row(outcome, thread.key.name, key)
        _write(thread, outcome, [row])
    except WriteConflict:
        if thread.token == first_token:
            raise
        return _reply_of_successor(thread, key)
    return Reply(row["response"])


def _reply_of_successor(thread: ThreadSnapshot, key: IdempotencyKey) -> Reply:
    """Another request has taken this turn over. Deciding again could double what was performed."""
    current = store.read(thread.key, key.message_id)
    thread.require_not_erased(current.last_erasure)
    if current.repeat is None:
        raise ThreadBusy("This turn took so long that another took over its thread.")
    return Reply(current.repeat.response, is_replay=True)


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
    waiting = checkpoint.outcome(catalog, state, now)
    is_retry = key.message_id is not None and key.message_id == dead_key.message_id
    if is_retry:
        key.require_retry_of(dead_key)
        catalog.require_loaded()
        has_lapsed = state.run and turn.why_lapsed(catalog, state.run, now)
        is_safe = is_repeatable(checkpoint.wait, catalog) and not has_lapsed
        if is_safe and checkpoint.resumes < _MOST_RESUMES:
            return _finish(thread, catalog, waits.retry(waiting), key, checkpoint.resumes + 1)

    # The dead turn is stored too, so that a late retry of it cannot start the flow over.
    outcome = waits.interrupt(waiting)
    rows = [records.turn_row(outcome, thread.key.name, dead_key)]
    if not is_retry:
        turn_context = replace(
            waiting.turn_context,
            turn_id=uuid4(),
            message=message,
            language=message.language or checkpoint.language,
            secrets=secret_memory.secrets_in(message, state),
        )
        runs = tuple(map(turn_context.with_context, waiting.runs))
        outcome = waits.interrupt(Outcome(turn_context, runs=runs, earlier=state.memory))
        rows.append(records.turn_row(outcome, thread.key.name, key))
    _write(thread, outcome, rows)
    return Reply(rows[-1]["response"])


def _end_run(thread: ThreadSnapshot, *, only_if_lapsed: bool) -> Run | None:
    catalog, now = _catalog(thread), timezone.now()
    state = records.state_of(thread, catalog)
    if (run := state.run) is None:
        return None
    lapse = turn.why_lapsed(catalog, run, now) if only_if_lapsed else "stopped"
    if lapse is None:
        return None
    if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
        outcome = waits.interrupt(checkpoint.outcome(catalog, state, now))
        row = records.turn_row(outcome, thread.key.name, checkpoint.idempotency_key)
        _write(thread, outcome, [row])
        return outcome.run
    memory, run = records.memory_row(secret_memory.without_run(state)), run.ended(lapse)
    store.write(thread, thread.language or "", memory, [records.run_row(run)])
    return run


def _write(
    thread: ThreadSnapshot, outcome: Outcome, turns: list[Row], lease: Lease | None = None
) -> ThreadSnapshot:
    runs = [records.run_row(run) for run in outcome.runs]
    memory = records.memory_row(outcome.state.memory)
    return store.write(thread, outcome.turn_context.language, memory, runs, turns, lease)


def _catalog(thread: ThreadSnapshot) -> Catalog:
    return catalog_at(thread.key.organization_id, thread.key.specialist_id, thread.generation)

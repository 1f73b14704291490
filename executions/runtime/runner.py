"""Takes one turn: load the thread, decide, perform the waits, store.

The locking is optimistic: a turn reads its thread without a lock, commits only if the thread is
unchanged, and otherwise decides again. During a wait it holds a lease, and other messages queue.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from uuid import UUID, uuid4

from django.utils import timezone

from executions.runtime import state_rows, store
from executions.runtime.alongside import Writer
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.finishing import Finisher, Reply, catalog_of, has_lapsed, write
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.queueing import when_free
from executions.runtime.responses import with_current_fields
from executions.runtime.store import ThreadKey, ThreadSnapshot, WriteConflict
from executions.runtime.turn_rows import turn_rows
from skills.services import turn
from skills.services.brain.calls import ModelCall
from skills.services.catalog import Catalog
from skills.services.errors import ThreadErased
from skills.services.flow import secret_memory, waits
from skills.services.flow.run import Run
from skills.services.flow.thread import ThreadState
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.tools.performing import is_repeatable

_MOST_RESUMES = 2

Decide = Callable[[Catalog, ThreadState, Message, datetime, UUID], Outcome]


def take_turn(
    thread_key: ThreadKey,
    message: Message,
    key: IdempotencyKey,
    decide: Decide = turn.decide,
    writer: Writer | None = None,
    *,
    has_host: bool = True,
) -> Reply:
    """`writer` is called as this message's turn is stored, and so not for a replay."""

    def attempt(thread: ThreadSnapshot, has_changed: bool) -> Reply:
        if thread.repeat:
            key.require_same_as(thread.repeat)
            return Reply(with_current_fields(thread.repeat.response), is_replay=True)
        catalog = catalog_of(thread) if has_host else catalog_of(thread).without_host
        state = state_rows.state_of(thread, catalog)
        if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
            return _recover(thread, catalog, state, checkpoint, message, key, writer)
        if has_changed and state.memory.proposal:
            # The message was sent before the customer was asked, so a yes in it is no consent.
            state = replace(state, memory=replace(state.memory, proposal=None, question_id=None))
        outcome = decide(catalog, state, message, timezone.now(), uuid4())
        return Finisher(thread, catalog, state, key, writer).finish(outcome)

    return when_free(thread_key, key.message_id, attempt)


def abandon(thread_key: ThreadKey, run_id: UUID | None = None) -> list[Run]:
    """End the thread's runs, if the one named is among them. Gives them from the bottom up."""

    def attempt(thread: ThreadSnapshot, has_changed: bool) -> list[Run]:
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


def _recover(
    thread: ThreadSnapshot,
    catalog: Catalog,
    state: ThreadState,
    checkpoint: Checkpoint,
    message: Message,
    key: IdempotencyKey,
    writer: Writer | None,
) -> Reply:
    """A worker died during a wait, and its lease has ended."""
    now, dead_key = timezone.now(), checkpoint.idempotency_key
    waiting = checkpoint.outcome(catalog, state, now, thread.key.organization_id)
    is_retry = key.message_id is not None and key.message_id == dead_key.message_id
    if is_retry:
        key.require_retry_of(dead_key)
        catalog.require_loaded()
        wait, resumes = checkpoint.wait, checkpoint.resumes + 1
        is_safe = isinstance(wait, ModelCall) or is_repeatable(wait, catalog)
        if is_safe and resumes <= _MOST_RESUMES and not has_lapsed(catalog, state, now):
            finisher = Finisher(thread, catalog, state, key, writer, resumes)
            return finisher.finish(waits.retry(waiting))

    # The dead turn is stored too, so that a late retry of it cannot start the flow over.
    outcome = waits.interrupt(waiting)
    rows = [turn_rows(outcome, thread.key.name, dead_key)]
    if not is_retry and waits.is_harmless(waiting):
        write(thread, state, outcome, rows)
        raise WriteConflict  # so the thread is read again, and this message is taken as any other
    if not is_retry:
        turn_context = replace(
            waiting.turn_context,
            turn_id=uuid4(),
            message=message,
            language=message.language or checkpoint.language,
            secrets=secret_memory.secrets_in(message, state),
        )
        runs = (turn_context.with_context(state.run),) if state.run else ()
        begun = Outcome.begin(turn_context, state)
        outcome = waits.interrupt(replace(begun, runs=runs, wait=checkpoint.wait))
        rows.append(turn_rows(outcome, thread.key.name, key))
    write(thread, state, outcome, rows, writer=writer)
    return Reply(rows[-1].turn["response"])


def _end_runs(thread: ThreadSnapshot, *, only_if_lapsed: bool) -> list[Run]:
    catalog, now = catalog_of(thread), timezone.now()
    state = state_rows.state_of(thread, catalog)
    ended, left = turn.end_runs(catalog, state, now, only_if_lapsed)
    if not ended:
        if state.memory.proposal and not (only_if_lapsed or thread.sealed_turn):
            # A later "ok" must not make the call that the customer was being asked about.
            memory = state_rows.memory_row(state.memory.lasting)
            store.write(thread, thread.language or "", memory, [])
        return []
    if checkpoint := Checkpoint.unsealed(thread.sealed_turn):
        if left.run:  # only a paused one has lapsed, and a retry may yet finish the dead turn
            return []
        waiting = checkpoint.outcome(catalog, state, now, thread.key.organization_id)
        outcome = waits.interrupt(waiting)
        rows = turn_rows(outcome, thread.key.name, checkpoint.idempotency_key)
        write(thread, state, outcome, [rows])
        if waits.is_harmless(waiting):  # that leaves the runs open, for the next attempt to end
            raise WriteConflict
        ended = list(outcome.runs)
    else:
        touched = [*ended, left.run] if left.run else ended
        runs = state_rows.run_rows(touched, left.paused, state.paused)
        store.write(thread, thread.language or "", state_rows.memory_row(left.memory), runs)
    by_id = {run.id: run for run in ended if run.end_reason}
    return [by_id[str(each.id)] for each in thread.runs if str(each.id) in by_id]

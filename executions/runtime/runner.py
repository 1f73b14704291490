"""One turn: load, decide, call tools, store.

A turn reads its thread without a lock and commits only if the thread is unchanged; otherwise it
decides again. While it calls a tool it holds a lease, and other messages for the thread wait.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID, uuid4

from django.utils import timezone

from executions.runtime import capacity, records, store
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.records import UnfinishedTurn
from executions.runtime.store import Lease, Row, ThreadKey, ThreadSnapshot, WriteConflict
from executions.runtime.waiting import when_free
from skills.catalog.live import catalog_at
from skills.models import Tool
from skills.services import turn
from skills.services.catalog import Catalog
from skills.services.definition import ToolStep
from skills.services.errors import ThreadBusy, ThreadErased, Unavailable
from skills.services.flow import secret_memory
from skills.services.flow.run import Run
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.tools import call_tool

LEASE_MARGIN_SECONDS = 10
_MOST_RESUMES = 2

Decide = Callable[[Catalog, ThreadState, Message, datetime, UUID], Outcome]


@dataclass(frozen=True)
class Reply:
    body: Row
    is_replay: bool = False


def take_turn(
    thread_key: ThreadKey,
    message: Message,
    idempotency_key: IdempotencyKey,
    decide: Decide = turn.decide,
) -> Reply:
    def attempt(thread: ThreadSnapshot) -> Reply:
        if thread.repeat:
            idempotency_key.require_same_as(thread.repeat)
            return Reply(thread.repeat.response, is_replay=True)
        catalog = _catalog(thread)
        state = records.state_of(thread, catalog)
        if state.run and (unfinished := UnfinishedTurn.on(thread)):
            return _recover(thread, catalog, state, unfinished, message, idempotency_key)
        outcome = decide(catalog, state, message, timezone.now(), uuid4())
        return _finish(thread, catalog, outcome, idempotency_key)

    return when_free(thread_key, idempotency_key.message_id, attempt)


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
    idempotency_key: IdempotencyKey,
    resumes: int = 0,
) -> Reply:
    """Make the calls that the turn waits for, then store it."""
    thread_key, first_token = thread.thread_key, thread.token
    share = outcome.call and capacity.calling((thread_key.organization_id, outcome.call.name))
    try:
        with share or nullcontext():
            while outcome.call:
                unfinished = UnfinishedTurn.of(outcome, idempotency_key, resumes)
                thread, result = _call(thread, catalog, outcome, outcome.call, unfinished)
                outcome, resumes = turn.take_result(outcome, result), 0
                if outcome.call:  # the last call took time, in which an operator may have acted
                    catalog = _catalog(store.read(thread_key, None))
                    if not catalog.is_live(outcome.runs[-1].skill.id):
                        outcome = turn.withdraw_call(outcome)
        row = records.turn_row(outcome, thread_key.thread, idempotency_key)
        _write(thread, outcome, [row])
    except WriteConflict:
        if thread.token == first_token:
            raise
        current = store.read(thread_key, idempotency_key.message_id)
        thread.require_not_erased(current.last_erasure)
        # Another request took over and settled this turn. Deciding again could double the call.
        if current.repeat:
            return Reply(current.repeat.response, is_replay=True)
        raise ThreadBusy("This turn took so long that another took over its thread.") from None
    return Reply(row["response"])


def _call(
    thread: ThreadSnapshot,
    catalog: Catalog,
    outcome: Outcome,
    call: ToolCall,
    unfinished: UnfinishedTurn,
) -> tuple[ThreadSnapshot, ToolResult]:
    """Commit the turn so far with a lease, and only then call the tool."""
    tools = Tool.objects.of(thread.thread_key.organization_id)
    if call.name not in catalog.tools or not (tool := tools.filter(name=call.name).first()):
        return thread, ToolResult(error="The tool is not bound to this specialist.")
    if (seconds := min(tool.timeout_seconds, outcome.tool_seconds_left)) <= 0:
        return thread, ToolResult(error="This turn has used its 60 seconds for tools.")
    thread = _write(thread, outcome, [], Lease(unfinished.sealed(), seconds + LEASE_MARGIN_SECONDS))
    capacity.release_connection()
    return thread, call_tool(tool, call, seconds=seconds)


def _recover(
    thread: ThreadSnapshot,
    catalog: Catalog,
    state: ThreadState,
    unfinished: UnfinishedTurn,
    message: Message,
    idempotency_key: IdempotencyKey,
) -> Reply:
    """A worker died during a tool call, and its lease has ended."""
    run, now = state.run, timezone.now()
    assert run
    waiting = unfinished.outcome(catalog, run, state.memory, now)
    is_retry = (
        idempotency_key.message_id is not None
        and idempotency_key.message_id == unfinished.idempotency_key.message_id
    )
    if is_retry:
        idempotency_key.require_retry_of(unfinished.idempotency_key)
        if catalog.failed:
            raise Unavailable("The specialist could not be loaded. Try again.")
        if _may_resume(catalog, run, unfinished, now):
            return _finish(
                thread, catalog, turn.resume(waiting), idempotency_key, unfinished.resumes + 1
            )

    # The dead turn is stored too, so that a late retry of it cannot start the flow over.
    outcome = turn.interrupt(waiting)
    rows = [records.turn_row(outcome, thread.thread_key.thread, unfinished.idempotency_key)]
    if not is_retry:
        turn_context = replace(
            waiting.turn_context,
            turn_id=uuid4(),
            message=message,
            language=message.language or unfinished.language,
            secrets=secret_memory.secrets_in(message, state),
        )
        run = turn_context.with_context(run)
        outcome = turn.interrupt(Outcome(turn_context, runs=(run,), earlier=state.memory))
        rows.append(records.turn_row(outcome, thread.thread_key.thread, idempotency_key))
    _write(thread, outcome, rows)
    return Reply(rows[-1]["response"])


def _may_resume(catalog: Catalog, run: Run, unfinished: UnfinishedTurn, now: datetime) -> bool:
    """The call may have arrived, so it is sent again only if that can do no harm."""
    tool = catalog.tools.get(unfinished.call.name) if unfinished.call else None
    is_repeatable = tool is not None and tool.is_repeatable
    is_wanted = isinstance(run.step, ToolStep) and turn.why_lapsed(catalog, run, now) is None
    return is_repeatable and is_wanted and unfinished.resumes < _MOST_RESUMES


def _end_run(thread: ThreadSnapshot, *, only_if_lapsed: bool) -> Run | None:
    catalog, now = _catalog(thread), timezone.now()
    state = records.state_of(thread, catalog)
    if (run := state.run) is None:
        return None
    lapse = turn.why_lapsed(catalog, run, now) if only_if_lapsed else "stopped"
    if lapse is None:
        return None
    if unfinished := UnfinishedTurn.on(thread):
        outcome = turn.interrupt(unfinished.outcome(catalog, run, state.memory, now))
        row = records.turn_row(outcome, thread.thread_key.thread, unfinished.idempotency_key)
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
    thread_key = thread.thread_key
    return catalog_at(thread_key.organization_id, thread_key.specialist_id, thread.generation)

"""One turn: load, decide, call tools, store.

A turn reads its thread without a lock and commits only if the thread is unchanged; otherwise it
decides again. While it calls a tool it holds a lease, and other messages for the thread wait.
"""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from uuid import uuid4

from django.utils import timezone

from executions import capacity, records, store
from executions.records import UnfinishedTurn
from executions.store import Address, Lease, Overtaken, Row, Snapshot
from executions.waiting import when_free
from skills.catalog import catalog_at
from skills.models import Tool
from skills.services import events, limits, turn
from skills.services.catalog import Catalog
from skills.services.errors import MessageIdReused, ThreadBusy, Unavailable
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.run import Run
from skills.services.tool_calls import ToolResult
from skills.tools import call_tool

LEASE_MARGIN_SECONDS = 10
_MOST_RESUMES = 2


@dataclass(frozen=True)
class Reply:
    body: Row
    is_replay: bool = False


def take_turn(address: Address, message: Message, message_id: str | None) -> Reply:
    def attempt(thread: Snapshot) -> Reply:
        if thread.repeat:
            _require_same(thread.repeat.text, message.text)
            return Reply(thread.repeat.response, is_replay=True)
        catalog = _catalog(thread)
        run = records.run_of(thread, catalog)
        if run and thread.sealed_turn:
            unfinished = UnfinishedTurn.unsealed(thread.sealed_turn)
            return _recover(thread, catalog, run, unfinished, message, message_id)
        state = turn.ThreadState(thread.language, run)
        outcome = turn.decide(catalog, state, message, timezone.now(), uuid4())
        return _finish(thread, catalog, outcome, message_id)

    return when_free(address, message_id, attempt)


def abandon(address: Address) -> Run | None:
    """End the thread's run, if it has one."""
    return when_free(address, None, lambda thread: _end_run(thread, only_if_lapsed=False))


def end_if_lapsed(address: Address) -> Run | None:
    """End the thread's run if it has expired or its skill is no longer live. Never waits."""
    thread = store.read(address, None)
    try:
        return None if thread.is_leased else _end_run(thread, only_if_lapsed=True)
    except Overtaken:
        return None


def _finish(
    thread: Snapshot, catalog: Catalog, outcome: Outcome, message_id: str | None, resumes: int = 0
) -> Reply:
    """Make the calls that the turn waits for, then store it."""
    has_called = False
    try:
        with ExitStack() as share:
            if outcome.call:
                share.enter_context(
                    capacity.calling((thread.address.organization_id, outcome.call.name))
                )
            while call := outcome.call:
                tool = _bound_tool(thread, catalog, call.name)
                seconds = min(tool.timeout_seconds, _tool_seconds_left(outcome)) if tool else 0
                if tool is None:
                    result = ToolResult(error="The tool is not bound to this specialist.")
                elif seconds <= 0:
                    result = ToolResult(error="This turn has used its 60 seconds for tools.")
                else:
                    sealed = UnfinishedTurn.of(outcome, message_id, resumes).sealed()
                    thread = _write(
                        thread, outcome, [], Lease(sealed, seconds + LEASE_MARGIN_SECONDS)
                    )
                    has_called = True
                    capacity.release_connection()
                    result = call_tool(tool, call, seconds=seconds)
                outcome, resumes = turn.take_result(outcome, result), 0
        row = records.turn_row(outcome, thread.address.thread, message_id)
        _write(thread, outcome, [row])
    except Overtaken:
        if not has_called:
            raise
        # Another request took over and settled this turn. Deciding again could double the call.
        if repeat := store.read(thread.address, message_id).repeat:
            return Reply(repeat.response, is_replay=True)
        raise ThreadBusy("This turn took so long that another took over its thread.") from None
    return Reply(row["response"])


def _recover(
    thread: Snapshot,
    catalog: Catalog,
    run: Run,
    unfinished: UnfinishedTurn,
    message: Message,
    message_id: str | None,
) -> Reply:
    """A worker died during a tool call, and its lease has ended."""
    waiting = unfinished.outcome(catalog, run, timezone.now())
    is_retry = message_id is not None and message_id == unfinished.message_id
    if is_retry:
        _require_same(unfinished.message.text, message.text)
    if is_retry and unfinished.resumes < _MOST_RESUMES:
        if catalog.failed:
            raise Unavailable("The specialist could not be loaded. Try again.")
        return _finish(thread, catalog, waiting, message_id, unfinished.resumes + 1)

    # The dead turn is stored too, so that a late retry of it cannot start the flow over.
    outcome = turn.interrupt(waiting)
    rows = [records.turn_row(outcome, thread.address.thread, unfinished.message_id)]
    if not is_retry:
        language = message.language or unfinished.language
        moment = replace(waiting.moment, turn_id=uuid4(), message=message, language=language)
        outcome = turn.interrupt(Outcome(moment, runs=(run,)))
        rows.append(records.turn_row(outcome, thread.address.thread, message_id))
    _write(thread, outcome, rows)
    return Reply(rows[-1]["response"])


def _end_run(thread: Snapshot, *, only_if_lapsed: bool) -> Run | None:
    catalog, now = _catalog(thread), timezone.now()
    if (run := records.run_of(thread, catalog)) is None:
        return None
    lapse = turn.why_lapsed(catalog, run, now) if only_if_lapsed else "stopped"
    if lapse is None:
        return None
    if thread.sealed_turn:
        unfinished = UnfinishedTurn.unsealed(thread.sealed_turn)
        outcome = turn.interrupt(unfinished.outcome(catalog, run, now))
        row = records.turn_row(outcome, thread.address.thread, unfinished.message_id)
        _write(thread, outcome, [row])
        return outcome.run
    run = run.ended(lapse)
    store.write(thread, thread.language or "", [records.run_row(run)])
    return run


def _write(
    thread: Snapshot, outcome: Outcome, turns: list[Row], lease: Lease | None = None
) -> Snapshot:
    runs = [records.run_row(run) for run in outcome.runs]
    return store.write(thread, outcome.moment.language, runs, turns, lease)


def _catalog(thread: Snapshot) -> Catalog:
    address = thread.address
    return catalog_at(address.organization_id, address.specialist_id, thread.generation)


def _bound_tool(thread: Snapshot, catalog: Catalog, name: str) -> Tool | None:
    tools = Tool.objects.of(thread.address.organization_id)
    return tools.filter(name=name).first() if name in catalog.tools else None


def _tool_seconds_left(outcome: Outcome) -> float:
    spent = sum(answered.milliseconds for answered in outcome.all(events.ToolAnswered))
    return limits.TURN_TOOL_SECONDS - spent / 1000


def _require_same(first_text: str, text: str) -> None:
    if first_text != text:
        raise MessageIdReused("This message_id was already used on this thread, with other text.")

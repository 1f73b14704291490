"""Takes a decided turn to its end: performs what it waits for, under a lease, and stores it."""

from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from executions.runtime import alongside, capacity, state_rows, store
from executions.runtime.alongside import StoredTurn, Writer
from executions.runtime.checkpoint import Checkpoint
from executions.runtime.history import history_of
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.responses import with_current_fields
from executions.runtime.store import Lease, Row, ThreadSnapshot, TurnRows, WriteConflict
from executions.runtime.turn_rows import turn_rows
from skills import language_models
from skills.catalog.live import catalog_at
from skills.models.plain_sql import release_connection
from skills.services import turn
from skills.services.brain.calls import ModelCall, ModelResult
from skills.services.catalog import Catalog
from skills.services.errors import ThreadBusy, Unavailable
from skills.services.flow import waits
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.outcome import Outcome
from skills.tools.performing import performer_of

LEASE_MARGIN_SECONDS = 10
_TOOLS_ARE_BUSY = "Too many tool calls are under way, so this one was not made."


@dataclass(frozen=True)
class Reply:
    body: Row
    is_replay: bool = False


@dataclass
class Finisher:
    thread: ThreadSnapshot
    catalog: Catalog
    stored: ThreadState  # what the database holds of the thread
    key: IdempotencyKey
    writer: Writer | None = None
    resumes: int = 0  # how often the wait at hand has been taken over
    has_lease: bool = False
    has_checkpoint: bool = False

    def finish(self, outcome: Outcome) -> Reply:
        try:
            while wait := outcome.wait:
                if isinstance(wait, ModelCall):
                    outcome = self._go_on(outcome, self._call_model(outcome, wait))
                else:
                    outcome = self._call_tools(outcome)
            rows = turn_rows(outcome, self.thread.key.name, self.key)
            write(self.thread, self.stored, outcome, [rows], writer=self.writer)
        except WriteConflict:
            if not self.has_lease:
                raise
            return self._reply_of_successor()
        return Reply(rows.turn["response"])

    def _call_model(self, outcome: Outcome, call: ModelCall) -> ModelResult:
        where, settings = self.thread.key, self.catalog.settings
        caller = language_models.prepare(where.organization_id, where.specialist_id, settings)
        with ExitStack() as share:
            try:
                share.enter_context(capacity.calling_model(where.organization_id, caller.resource))
            except Unavailable as refusal:
                return ModelResult(error=str(refusal))
            history = history_of(self.thread, outcome.state, call.history_length)
            self._lease(outcome, caller.seconds)
            return caller.call(call, history)

    def _call_tools(self, outcome: Outcome) -> Outcome:
        """Calls in a row keep their organization's share, so that no other refuses them midway."""
        owner = self.thread.key.organization_id
        with ExitStack() as share:
            try:
                share.enter_context(capacity.calling(owner))
            except Unavailable as refusal:
                return self._go_on(outcome, self._turned_away(refusal))
            while isinstance(outcome.wait, ToolCall):
                outcome = self._go_on(outcome, self._call_tool(outcome, outcome.wait))
        return outcome

    def _call_tool(self, outcome: Outcome, call: ToolCall) -> ToolResult:
        owner = self.thread.key.organization_id
        with ExitStack() as share:
            try:
                share.enter_context(capacity.calling_tool(owner, call.name))
            except Unavailable as refusal:
                return self._turned_away(refusal)
            performer = performer_of(call, outcome, self.catalog, owner)
            self._lease(outcome, performer.seconds)
            return performer.perform()

    def _turned_away(self, refusal: Unavailable) -> ToolResult:
        """A turn that has done nothing yet is refused. For any other, the call fails."""
        if self.has_checkpoint:
            return ToolResult(error=_TOOLS_ARE_BUSY)
        if self.has_lease:
            store.set_lease(self.thread, None)
        raise refusal

    def _lease(self, outcome: Outcome, seconds: float) -> None:
        """Reserve the thread for a call that may take so long. One of no time does no I/O."""
        if not seconds:
            return
        seconds += LEASE_MARGIN_SECONDS
        if outcome.undecided:  # so a death here leaves nothing to recover
            self.thread = store.set_lease(self.thread, Lease("", seconds))
        else:
            lease = Lease(Checkpoint.of(outcome, self.key, self.resumes).sealed(), seconds)
            self.thread = write(self.thread, self.stored, outcome, [], lease)
            self.stored, self.has_checkpoint = outcome.state, True
        self.has_lease = True
        release_connection()

    def _go_on(self, outcome: Outcome, result: ToolResult | ModelResult) -> Outcome:
        outcome, self.resumes = waits.take_result(outcome, result), 0
        if isinstance(outcome.wait, ToolCall):  # an operator may have acted during the last call
            self.catalog = catalog_of(store.read(self.thread.key, None))
            now = outcome.turn_context.now
            if not outcome.writing and has_lapsed(self.catalog, outcome.state, now):
                return waits.withdraw(outcome)
        return outcome

    def _reply_of_successor(self) -> Reply:
        """Another request has taken the turn over. Deciding again could double what was done."""
        current = store.read(self.thread.key, self.key.message_id)
        self.thread.require_not_erased(current.last_erasure)
        if current.repeat is None:
            raise ThreadBusy("This turn took so long that another took over its thread.")
        return Reply(with_current_fields(current.repeat.response), is_replay=True)


def has_lapsed(catalog: Catalog, state: ThreadState, now: datetime) -> bool:
    """The run in progress, or one of its callers."""
    _, left = turn.end_runs(catalog, state, now, only_if_lapsed=True)
    return state.run is not None and left.run is None


def write(
    thread: ThreadSnapshot,
    stored: ThreadState,
    outcome: Outcome,
    turns: list[TurnRows],
    lease: Lease | None = None,
    writer: Writer | None = None,
) -> ThreadSnapshot:
    runs = state_rows.run_rows(outcome.runs, outcome.paused, stored.paused)
    memory = state_rows.memory_row(outcome.state.memory)
    language, more = outcome.turn_context.language, None
    if turns:  # the last is the outcome's own
        more = partial(alongside.write, StoredTurn(thread.key, outcome, turns[-1].turn), writer)
    return store.write(thread, language, memory, runs, turns, lease, more)


def catalog_of(thread: ThreadSnapshot) -> Catalog:
    return catalog_at(thread.key.organization_id, thread.key.specialist_id, thread.generation)

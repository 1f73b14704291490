"""Between the engine's values and the store's rows."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from pydantic import Field, TypeAdapter

from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.responses import TurnResponse
from executions.runtime.store import Row, ThreadSnapshot
from skills.catalog.live import pinned_version
from skills.encryption import WrongSecretKey, seal, unseal
from skills.services import events
from skills.services.catalog import Catalog
from skills.services.events import Event
from skills.services.flow.run import Run
from skills.services.flow.secret_memory import MessageSecrets
from skills.services.flow.thread import Memory, ThreadState
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.text.normalising import trim

logger = logging.getLogger(__name__)

# The fields of a run that have no column of their own.
_STATE = ("given", "visits", "attempts", "question_id")
# Those that may hold a sensitive answer.
_SEALED = ("data", "context", "secrets", "uncertain_calls")


def state_of(thread: ThreadSnapshot, catalog: Catalog) -> ThreadState:
    memory = _memory_of(thread.memory)
    if (stored := thread.run) is None:
        return ThreadState(thread.language, None, memory)
    organization_id = thread.thread_key.organization_id
    skill = pinned_version(catalog, organization_id, stored.skill_id, stored.version_id)
    data, context = stored.collected_data, stored.state["context"]
    fields = {"data": data, "shown_data": data, "shown_context": context, **stored.state}
    run = Run(str(stored.id), skill, stored.updated_at, stored.step_id, **fields)
    try:
        run = replace(run, **unseal(stored.sealed)) if stored.sealed else run
    except WrongSecretKey:
        logger.error("Run %s was encrypted under a secret key that is gone", stored.id)
        # With no step to go on from, it fails, and the customer is handed over.
        memory, run = replace(memory, awaits_secret=run.awaits_secret), replace(run, step_id=None)
    return ThreadState(thread.language, run, memory)


def memory_row(memory: Memory) -> Row:
    """A digest of a short code would give it away, so those are encrypted."""
    digests = memory.secret_digests
    return vars(memory) | {"secret_digests": seal(digests) if digests else ""}


def _memory_of(row: Row) -> Memory:
    fields: Row = row | {"secret_digests": []}
    with suppress(WrongSecretKey):
        if sealed := row.get("secret_digests"):
            fields["secret_digests"] = unseal(sealed)
    return Memory(**fields)


def run_row(run: Run) -> Row:
    is_open = run.end_reason is None
    is_masked = (run.shown_data, run.shown_context) != (run.data, run.context)
    has_secrets = is_open and (run.secrets or run.uncertain_calls or is_masked)
    return {
        "id": _hex(run.id),
        "skill_id": _hex(run.skill.id),
        "version_id": _hex(run.skill.version_id),
        "status": run.status,
        "end_reason": run.end_reason or "",
        "failed_reason": run.failed_reason or "",
        "current_step_id": run.step_id or "",
        "collected_data": run.shown_data,
        "state": {name: getattr(run, name) for name in _STATE}
        | {"context": run.shown_context if is_open else {}},
        "sealed": seal({name: getattr(run, name) for name in _SEALED}) if has_secrets else "",
        "started_at": run.last_active,  # written once, when the run is new
        "updated_at": run.last_active,
        "completed_at": timezone.now() if run.end_reason else None,
    }


def turn_row(outcome: Outcome, thread: str, idempotency_key: IdempotencyKey) -> Row:
    turn_context, run = outcome.turn_context, outcome.run
    response = TurnResponse.of(outcome, thread)
    left = (e.run_id for e in outcome.all(events.RunEnded) if run and e.run_id != run.id)
    text = outcome.shown_text
    return {
        "id": turn_context.turn_id,
        "message_id": idempotency_key.message_id,
        "text": text,
        **idempotency_key.checksums(text),
        "request": outcome.shown_details,
        "guidance_was_on": turn_context.settings.prompt_assembler_enabled,
        "routing": _routing(outcome),
        "action": response.action,
        "abstain": response.abstain,
        "skill_id": _hex(outcome.leading_skill_id),
        "source_refs": " ".join(response.source_refs),
        "execution_id": _hex(run.id if run else None),
        "left_execution_id": _hex(next(left, None)),
        "response": response.model_dump(mode="json"),
        "trace": events.TRACE.dump_json(outcome.events).decode(),
        "created_at": turn_context.now,
    }


def _routing(outcome: Outcome) -> str:
    turn_context, began_here = (
        outcome.turn_context,
        {each.run_id for each in outcome.all(events.RunStarted)},
    )
    was_in_flow = any(run.id not in began_here and not run.has_lapsed for run in outcome.runs)
    if (
        was_in_flow
        or turn_context.is_private
        or not (outcome.all(events.Matched) and trim(turn_context.message.text))
    ):
        return ""
    return "matched" if outcome.matches else "missed"


def _hex(id_: str | None) -> str | None:
    return id_.replace("-", "") if id_ else None


@dataclass(frozen=True)
class UnfinishedTurn:
    """What another worker needs to finish a turn whose own died during a tool call."""

    turn_id: UUID
    idempotency_key: Annotated[IdempotencyKey, Field(alias="delivery")]  # its stored name
    message: Message
    language: str
    is_private: bool
    events: list[Event]
    call: ToolCall | None
    resumes: int
    secrets: MessageSecrets | None = None

    @classmethod
    def of(
        cls, outcome: Outcome, idempotency_key: IdempotencyKey, resumes: int
    ) -> "UnfinishedTurn":
        turn_context = outcome.turn_context
        said = turn_context.message, turn_context.language, turn_context.is_private
        return cls(
            turn_context.turn_id,
            idempotency_key,
            *said,
            outcome.events,
            outcome.call,
            resumes,
            turn_context.secrets,
        )

    @classmethod
    def on(cls, thread: ThreadSnapshot) -> "UnfinishedTurn | None":
        """One whose key is gone is as good as none: its run then fails at the tool step."""
        with suppress(WrongSecretKey):
            if thread.sealed_turn:
                return _UNFINISHED_TURN.validate_python(unseal(thread.sealed_turn))
        return None

    def sealed(self) -> str:
        return seal(_UNFINISHED_TURN.dump_python(self, mode="json", by_alias=True))

    def outcome(self, catalog: Catalog, run: Run, memory: Memory, now: datetime) -> Outcome:
        secrets = self.secrets or MessageSecrets(self.is_private)
        said = self.turn_id, self.message, self.language, now
        turn_context = TurnContext(*said, catalog.settings, catalog.tools, secrets)
        return Outcome(turn_context, self.events, (run,), self.call, earlier=memory)


_UNFINISHED_TURN = TypeAdapter(UnfinishedTurn)

"""Between the engine's values and the store's rows."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.utils import timezone
from pydantic import TypeAdapter

from executions.responses import TurnResponse
from executions.store import Repeat, Row, Snapshot
from skills.catalog import pinned_version
from skills.encryption import WrongSecretKey, checksums, could_be, seal, unseal
from skills.services import events
from skills.services.catalog import Catalog
from skills.services.errors import MessageIdReused
from skills.services.events import Event
from skills.services.message import Message
from skills.services.moment import Moment
from skills.services.outcome import Outcome
from skills.services.run import Run
from skills.services.text import trim
from skills.services.thread import Memory, ThreadState
from skills.services.tool_calls import ToolCall

logger = logging.getLogger(__name__)

# The fields of a run that have no column of their own.
_STATE = ("given", "visits", "attempts", "question_id")
# Those that may hold a sensitive answer.
_SEALED = ("data", "context", "secrets")


@dataclass(frozen=True)
class Delivery:
    """What tells a request's repeats from other requests."""

    message_id: str | None
    content: str

    def require_same_as(self, repeat: Repeat) -> None:
        if repeat.checksum:
            self.require(could_be(self._summed, repeat.checksum))
        else:
            self.require(repeat.text == self.content)

    def require(self, is_same: bool) -> None:
        if not is_same:
            raise MessageIdReused(
                "This message_id was already used on this thread, with other text."
            )

    @property
    def checksums(self) -> list[str]:
        return checksums(self._summed)

    @property
    def _summed(self) -> str:
        return f"{self.message_id}\0{self.content}"


def state_of(thread: Snapshot, catalog: Catalog) -> ThreadState:
    memory = Memory(**thread.memory)
    if (stored := thread.run) is None:
        return ThreadState(thread.language, None, memory)
    organization_id = thread.address.organization_id
    skill = pinned_version(catalog, organization_id, stored.skill_id, stored.version_id)
    fields = {"data": stored.collected_data, **stored.state}
    run = Run(str(stored.id), skill, stored.updated_at, stored.step_id, **fields)
    try:
        run = replace(run, **unseal(stored.sealed)) if stored.sealed else run
    except WrongSecretKey:
        logger.error("Run %s was encrypted under a secret key that is gone", stored.id)
        # With no step to go on from, it fails, and the customer is handed over.
        memory, run = replace(memory, awaits_secret=run.awaits_secret), replace(run, step_id=None)
    return ThreadState(thread.language, run, memory)


def run_row(run: Run) -> Row:
    shown_data = run.shown_data
    has_secrets = run.end_reason is None and (run.secrets or shown_data != run.data)
    return {
        "id": _hex(run.id),
        "skill_id": _hex(run.skill.id),
        "version_id": _hex(run.skill.version_id),
        "status": run.status,
        "end_reason": run.end_reason or "",
        "failed_reason": run.failed_reason or "",
        "current_step_id": run.step_id or "",
        "collected_data": shown_data,
        "state": {name: getattr(run, name) for name in _STATE}
        | {"context": run.hidden_in(run.context)},
        "sealed": seal({name: getattr(run, name) for name in _SEALED}) if has_secrets else "",
        "started_at": run.last_active,  # written once, when the run is new
        "updated_at": run.last_active,
        "completed_at": timezone.now() if run.end_reason else None,
    }


def turn_row(outcome: Outcome, thread: str, delivery: Delivery) -> Row:
    moment, run = outcome.moment, outcome.run
    response = TurnResponse.of(outcome, thread)
    left = (e.run_id for e in outcome.all(events.RunEnded) if run and e.run_id != run.id)
    # The host may have put what was typed into the classification or the context.
    kept = {"language", "region"} | (set() if moment.is_private else {"classification", "context"})
    text = outcome.shown_text
    return {
        "id": moment.turn_id,
        "message_id": delivery.message_id,
        "text": text,
        "checksum": delivery.checksums[0]
        if delivery.message_id and text != delivery.content
        else "",
        "request": outcome.hidden_in(
            moment.message.model_dump(include=kept, exclude_defaults=True)
        ),
        "guidance_was_on": moment.settings.prompt_assembler_enabled,
        "routing": _routing(outcome),
        "action": response.action,
        "abstain": response.abstain,
        "skill_id": _hex(outcome.leading_skill_id),
        "source_refs": " ".join(response.source_refs),
        "execution_id": _hex(run.id if run else None),
        "left_execution_id": _hex(next(left, None)),
        "response": response.model_dump(mode="json"),
        "trace": events.TRACE.dump_json(outcome.events).decode(),
        "created_at": moment.now,
    }


def _routing(outcome: Outcome) -> str:
    moment, began_here = outcome.moment, {each.run_id for each in outcome.all(events.RunStarted)}
    was_in_flow = any(run.id not in began_here and not run.has_lapsed for run in outcome.runs)
    if (
        was_in_flow
        or moment.is_private
        or not (outcome.all(events.Matched) and trim(moment.message.text))
    ):
        return ""
    is_taken = any([outcome.matches, outcome.all(events.GuidanceCarried)])
    return "matched" if is_taken else "missed"


def _hex(id_: str | None) -> str | None:
    return id_.replace("-", "") if id_ else None


@dataclass(frozen=True)
class UnfinishedTurn:
    """What another worker needs to finish a turn whose own died during a tool call."""

    turn_id: UUID
    delivery: Delivery
    message: Message
    language: str
    is_private: bool
    events: list[Event]
    call: ToolCall | None
    resumes: int

    @classmethod
    def of(cls, outcome: Outcome, delivery: Delivery, resumes: int) -> "UnfinishedTurn":
        moment = outcome.moment
        said = moment.message, moment.language, moment.is_private
        return cls(moment.turn_id, delivery, *said, outcome.events, outcome.call, resumes)

    @classmethod
    def on(cls, thread: Snapshot) -> "UnfinishedTurn | None":
        """One whose key is gone is as good as none: its run then fails at the tool step."""
        with suppress(WrongSecretKey):
            if thread.sealed_turn:
                return _UNFINISHED_TURN.validate_python(unseal(thread.sealed_turn))
        return None

    def sealed(self) -> str:
        return seal(_UNFINISHED_TURN.dump_python(self, mode="json"))

    def outcome(self, catalog: Catalog, run: Run, now: datetime) -> Outcome:
        moment = Moment(
            self.turn_id, self.message, self.language, now, catalog.settings, self.is_private
        )
        return Outcome(moment, self.events, (run,), self.call)


_UNFINISHED_TURN = TypeAdapter(UnfinishedTurn)

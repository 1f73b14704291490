"""Between the engine's values and the store's rows."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils import timezone
from pydantic import TypeAdapter

from executions.responses import TurnResponse
from executions.store import Row, Snapshot
from skills.catalog import pinned_version
from skills.encryption import seal, unseal
from skills.services import events
from skills.services.catalog import Catalog
from skills.services.events import Event
from skills.services.message import Message
from skills.services.moment import Moment
from skills.services.outcome import Outcome
from skills.services.run import Run
from skills.services.tool_calls import ToolCall

# The fields of a run that have no column of their own.
_STATE = ("context", "attempts", "question_id")


def run_of(thread: Snapshot, catalog: Catalog) -> Run | None:
    if (stored := thread.run) is None:
        return None
    organization_id = thread.address.organization_id
    skill = pinned_version(catalog, organization_id, stored.skill_id, stored.version_id)
    return Run(
        str(stored.id),
        skill,
        stored.updated_at,
        stored.step_id,
        stored.collected_data,
        **stored.state,
    )


def run_row(run: Run) -> Row:
    return {
        "id": UUID(run.id),
        "skill_id": UUID(run.skill.id),
        "version_id": UUID(run.skill.version_id),
        "status": run.status,
        "end_reason": run.end_reason or "",
        "failed_reason": run.failed_reason or "",
        "current_step_id": run.step_id or "",
        "collected_data": run.data,
        "state": {name: getattr(run, name) for name in _STATE},
        "started_at": run.last_active,  # written once, when the run is new
        "updated_at": run.last_active,
        "completed_at": timezone.now() if run.end_reason else None,
    }


def turn_row(outcome: Outcome, thread: str, message_id: str | None) -> Row:
    moment, run = outcome.moment, outcome.run
    response = TurnResponse.of(outcome, thread)
    left = (e.run_id for e in outcome.all(events.RunEnded) if run and e.run_id != run.id)
    return {
        "id": moment.turn_id,
        "message_id": message_id,
        "text": moment.message.text,
        "request": moment.message.model_dump(
            include={"language", "region", "classification", "context"}, exclude_defaults=True
        ),
        "action": response.action,
        "abstain": response.abstain,
        "skill_id": _uuid(_leading_skill_id(outcome)),
        "source_refs": " ".join(response.source_refs),
        "execution_id": _uuid(run.id if run else None),
        "left_execution_id": _uuid(next(left, None)),
        "response": response.model_dump(mode="json"),
        "trace": events.TRACE.dump_python(outcome.events, mode="json"),
        "created_at": moment.now,
    }


def _leading_skill_id(outcome: Outcome) -> str | None:
    if outcome.guidance:
        return next((ref.partition(":")[0] for ref in outcome.guidance.source_refs), None)
    if (run := outcome.run) and run.end_reason not in ("expired", "stopped"):
        return run.skill.id
    return next((fired.skill_id for fired in outcome.all(events.RuleFired)), None)


def _uuid(text: str | None) -> UUID | None:
    return UUID(text) if text else None


@dataclass(frozen=True)
class UnfinishedTurn:
    """What another worker needs to finish a turn whose own died during a tool call."""

    turn_id: UUID
    message_id: str | None
    message: Message
    language: str
    events: list[Event]
    call: ToolCall | None
    resumes: int

    @classmethod
    def of(cls, outcome: Outcome, message_id: str | None, resumes: int) -> "UnfinishedTurn":
        moment = outcome.moment
        said = moment.message, moment.language
        return cls(moment.turn_id, message_id, *said, outcome.events, outcome.call, resumes)

    @classmethod
    def unsealed(cls, token: str) -> "UnfinishedTurn":
        return _UNFINISHED_TURN.validate_python(unseal(token))

    def sealed(self) -> str:
        return seal(_UNFINISHED_TURN.dump_python(self, mode="json"))

    def outcome(self, catalog: Catalog, run: Run, now: datetime) -> Outcome:
        moment = Moment(self.turn_id, self.message, self.language, now, catalog.settings)
        return Outcome(moment, self.events, (run,), self.call)


_UNFINISHED_TURN = TypeAdapter(UnfinishedTurn)

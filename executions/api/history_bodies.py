"""What the history routes answer."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel, Field

from executions.models import Execution, Turn
from executions.runtime.responses import ExecutionSummary, ReplyMessage, with_current_fields
from skills.services.definition import MoveName
from skills.services.events import Transfer
from skills.services.flow.thread import Offer
from skills.services.knowledge import Source
from skills.services.outcome import Action
from skills.services.ranker import Match


class TurnRecord(BaseModel):
    """A message, and what was decided about it."""

    id: str
    specialist: str
    thread: str
    message_id: str | None
    created_at: datetime
    text: str
    choice: Any = Field(description="The value of the button that was pressed, or null.")
    language: str
    action: Action
    move: MoveName | None
    offer: Offer | None
    clarifying: list[str]
    reply: str
    messages: list[ReplyMessage]
    transfer: Transfer | None
    skill: str | None = Field(
        description="The flow that ran, the best guidance rendered, or the skill whose rule fired."
    )
    execution_id: str | None
    execution_ids: list[str] = Field(description="Of every run that the turn touched.")
    matches: list[Match]
    source_refs: list[str]
    sources: list[Source]
    classification: dict[str, Any]
    abstain: bool
    degraded: bool
    trace: list[dict[str, Any]] = Field(
        description="Events, each with a `type`. For people to read: their form may change."
    )

    @classmethod
    def of(cls, turn: Turn) -> Self:
        response = with_current_fields({**turn.response})
        recorded = {
            "id": str(turn.id),
            "specialist": turn.specialist.slug,
            "thread": turn.thread.name,
            "message_id": turn.message_id,
            "created_at": turn.created_at,
            "text": turn.text,
            "choice": turn.request.get("choice"),
            "classification": turn.request.get("classification", {}),
            "skill": turn.skill.slug if turn.skill else None,
            "execution_id": str(turn.execution_id) if turn.execution_id else None,
            "execution_ids": [run["id"] for run in response["executions"]],
            "trace": turn.trace,
        }
        return cls.model_validate(response | recorded)


class ExecutionRecord(ExecutionSummary):
    """One run of a flow."""

    specialist: str
    thread: str
    caller_id: str | None = Field(description="The run whose `call_flow` step started this one.")
    started_at: datetime
    completed_at: datetime | None
    failed_reason: str | None

    @classmethod
    def of(cls, execution: Execution, **more: object) -> Self:
        return cls.model_validate(
            {
                "id": str(execution.id),
                "skill": execution.skill.slug,
                "skill_id": str(execution.skill_id),
                "version": execution.version.number,
                "status": execution.status,
                "end_reason": execution.end_reason or None,
                "current_step_id": execution.current_step_id or None,
                "collected_data": execution.collected_data,
                "pending_data": execution.state.get("pending_data", {}),
                "caller_id": execution.state.get("caller_id"),
                "specialist": execution.specialist.slug,
                "thread": execution.thread.name,
                "started_at": execution.started_at,
                "completed_at": execution.completed_at,
                "failed_reason": execution.failed_reason or None,
                **more,
            }
        )


class ExecutionDetail(ExecutionRecord):
    """One run of a flow, with the steps of its version and its turns, oldest first."""

    steps: list[dict[str, Any]] = Field(description="Empty if the version is damaged.")
    turns: list[TurnRecord]

    @classmethod
    def with_turns(cls, execution: Execution, turns: Iterable[Turn]) -> Self:
        definition = execution.version.read_or_none()
        steps = definition.expanded()["steps"] if definition else []
        return cls.of(execution, steps=steps, turns=[TurnRecord.of(turn) for turn in turns])

"""What the runtime routes answer."""

from typing import Any

from pydantic import BaseModel, Field

from skills.services import events
from skills.services.assembler import Guidance, Prompt
from skills.services.definition import MoveName
from skills.services.events import Choice, Transfer
from skills.services.flow.run import EndReason, Run, Status
from skills.services.flow.thread import Offer
from skills.services.flow.tool_calls import ToolOffer
from skills.services.knowledge import Source
from skills.services.outcome import Action, Outcome
from skills.services.ranker import Match
from skills.services.routing import Destination
from skills.services.rules.guidance_use import Violation


class ExecutionSummary(BaseModel):
    id: str
    skill: str
    skill_id: str
    version: int
    status: Status
    end_reason: EndReason | None
    current_step_id: str | None
    collected_data: dict[str, Any]
    pending_data: dict[str, Any] = Field(description="Answers to questions not reached yet.")

    @staticmethod
    def of_run(run: Run) -> "ExecutionSummary":
        return ExecutionSummary(
            id=run.id,
            skill=run.skill.slug,
            skill_id=run.skill.id,
            version=run.skill.version,
            status=run.status,
            end_reason=run.end_reason,
            current_step_id=run.step_id,
            collected_data=run.shown_data,
            pending_data=run.pending_data,
        )


class ReplyMessage(BaseModel):
    text: str
    choices: list[Choice]


class _Decision(BaseModel):
    language: str
    move: MoveName | None
    clarifying: list[str] = Field(description="The slugs of the skills that are asked about.")
    transfer: Transfer | None
    matches: list[Match]
    near_misses: list[Match]
    abstain: bool
    skill_layer: str | None
    source_refs: list[str]
    tools: list[ToolOffer]
    prompt: Prompt | None
    sources: list[Source] = Field(description="The articles that the prompt or the reply draws on.")
    classification: dict[str, Any] = Field(description="The host's keys, and the engine's.")
    degraded: bool


def _decision(outcome: Outcome) -> dict[str, Any]:
    return {
        "language": outcome.turn_context.language,
        "move": outcome.move,
        "clarifying": outcome.clarifying,
        "transfer": outcome.transfer,
        "matches": outcome.matches,
        "near_misses": outcome.near_misses,
        "classification": outcome.classification,
        "degraded": outcome.degraded,
        **vars(outcome.guidance or Guidance()),
    }


class _Reply(BaseModel):
    id: str
    thread: str
    action: Action
    question_id: str | None
    messages: list[ReplyMessage]
    reply: str
    offer: Offer | None
    execution: ExecutionSummary | None = Field(description="The run that spoke last.")
    executions: list[ExecutionSummary] = Field(description="Every run that the turn touched.")


class TurnResponse(_Decision, _Reply):
    @classmethod
    def of(cls, outcome: Outcome, thread: str) -> "TurnResponse":
        said = outcome.all(events.Said)
        runs = [ExecutionSummary.of_run(run) for run in outcome.runs]
        return cls(
            id=str(outcome.turn_context.turn_id),
            thread=thread,
            action=outcome.action,
            question_id=outcome.question_id,
            messages=[ReplyMessage(text=each.text, choices=each.choices) for each in said],
            reply="\n\n".join(each.text for each in said),
            offer=outcome.offer,
            execution=runs[-1] if runs else None,
            executions=runs,
            **_decision(outcome),
        )


def with_current_fields(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored `TurnResponse`, with those that it lacks if an earlier release gave it."""
    if "sources" not in stored:
        stored = stored | {"sources": [], "classification": {}}
    if "executions" in stored:
        return stored
    run, transfer = stored.get("execution"), stored.get("transfer")
    run = run and run | {"pending_data": {}}
    return stored | {
        "move": None,
        "clarifying": [],
        "offer": None,
        "execution": run,
        "executions": [run] if run else [],
        "transfer": transfer and transfer | {"team": None},
    }


class Evaluation(_Decision):
    outcome: Destination

    @classmethod
    def of(cls, destination: Destination, outcome: Outcome) -> "Evaluation":
        return cls(outcome=destination, **_decision(outcome))


class Abandoned(BaseModel):
    execution: ExecutionSummary | None = Field(description="The run that was on top.")


class ToolAnswer(BaseModel):
    ok: bool
    result: Any


class ReplyCheck(BaseModel):
    ok: bool
    violations: list[Violation]

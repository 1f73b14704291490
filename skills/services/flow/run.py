"""One run of a flow, pinned to the version it started on."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from typing_extensions import TypedDict

from skills.services import limits
from skills.services.catalog import SkillVersion
from skills.services.definition import QuestionStep, Step
from skills.services.text.masking import (
    is_distinctive,
    likely_in,
    mask,
    mask_cards,
    mask_fields,
    texts_in,
)
from skills.services.validation.cleaning import json_bytes

Status = Literal["in_progress", "paused", "completed", "abandoned", "failed"]
EndReason = Literal[
    "finished", "transferred",
    "cancelled", "escalated", "switched", "expired", "stopped",
    "attempts_exhausted", "tool_failed", "condition_failed",
    "step_limit", "interrupted", "broken_definition",
]  # fmt: skip
FollowUpKind = Literal["confirm", "change", "which", "remembered"]

_COMPLETED = {"finished", "transferred"}
_ABANDONED = {"cancelled", "escalated", "switched", "expired", "stopped"}


class UncertainCall(TypedDict):
    """A tool call that failed, but may have taken effect."""

    id: str
    step_id: str
    digest: str  # of the tool's name and the arguments


class Footprint(TypedDict):
    """A step that the run has entered."""

    step_id: str
    added: list[str]  # the keys that it was the first to store
    typed: list[str]  # the paths of the answers that the customer gave there


class Overwritten(TypedDict):
    at: int  # the place in the trail of the step that replaced the value
    key: str
    value: Any
    shown: Any


class Unplaced(TypedDict):
    """A value that fits several questions."""

    text: str  # as it was typed, masked
    values: dict[str, Any]  # as each question reads it, by the question's path
    names: dict[str, str]  # what the customer is to call each question


class FollowUp(TypedDict):
    """A question of the engine's own, which is answered before the run goes on."""

    kind: FollowUpKind
    text: str
    choices: dict[str, str]  # from a button's value to its label


# The fields that may hold a sensitive answer.
SEALED = (
    "data", "context", "secrets", "uncertain_calls",
    "pending", "overwritten", "unplaced", "message_text",
)  # fmt: skip


@dataclass(frozen=True)
class Run:
    """Tools and conditions read `data` and `context`. All else reads their `shown_` copies.

    A value is masked once, as it enters the run, so a later secret never rewrites it.
    """

    id: str
    skill: SkillVersion
    last_active: datetime
    step_id: str | None = None  # where it waits, or where it ended
    data: dict[str, Any] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    shown_data: dict[str, Any] = field(default_factory=dict)
    shown_context: dict[str, Any] = field(default_factory=dict)
    new_context: list[str] = field(default_factory=list)  # the keys that this turn changed
    given: list[str] = field(default_factory=list)  # the keys that the host started it with
    secrets: list[str] = field(default_factory=list)  # sensitive answers, given or waiting
    uncertain_calls: list[UncertainCall] = field(default_factory=list)
    visits: dict[str, int] = field(default_factory=dict)  # by step
    attempts: int = 0  # rejected answers to the open question
    question_id: str | None = None
    is_paused: bool = False  # it waits for a flow that it called, or for a digression
    caller_id: str | None = None  # the run that called it
    depth: int = 0  # how many callers it has
    is_failure_caught: bool = False  # a caller has a step to go to if this run fails

    # A question's path is its key; that of a called flow's question is `result_key.key`.
    pending: dict[str, Any] = field(default_factory=dict)  # answers to questions not yet reached
    pending_data: dict[str, Any] = field(default_factory=dict)  # their shown copy
    unasked: list[str] = field(default_factory=list)  # the pending ones that were not asked for
    reopened: list[str] = field(default_factory=list)  # paths that the customer is changing
    unconfirmed: dict[str, str] = field(default_factory=dict)  # unasked values in use, in words
    unplaced: list[Unplaced] = field(default_factory=list)

    # What a correction can undo: the steps since the last call that was not read-only.
    trail: list[Footprint] = field(default_factory=list)
    overwritten: list[Overwritten] = field(default_factory=list)
    has_acted: bool = False  # it has made such a call

    message_text: str | None = None  # what it reads in place of the message, during one turn
    wishes: list[str] = field(default_factory=list)  # masked messages that may name a later option
    follow_up: FollowUp | None = None
    detours: int = 0  # messages in a row that were neither an answer nor an attempt
    doubted_at: str | None = None  # a text question whose reply was taken for an objection
    has_given_help: bool = False
    vague_time: str | None = None  # an answer that lacked only its half of the day

    end_reason: EndReason | None = None
    failed_reason: str | None = None

    @property
    def status(self) -> Status:
        if self.end_reason is None:
            return "paused" if self.is_paused else "in_progress"
        if self.end_reason in _COMPLETED:
            return "completed"
        return "abandoned" if self.end_reason in _ABANDONED else "failed"

    @property
    def returns_to_caller(self) -> bool:
        """It has ended in a way that its caller goes on from."""
        is_caught = self.is_failure_caught and self.end_reason not in ("interrupted", "step_limit")
        is_back = self.end_reason == "finished" or (self.status == "failed" and is_caught)
        return self.caller_id is not None and is_back

    @property
    def has_lapsed(self) -> bool:
        """It was over before the message that found it so."""
        return self.end_reason in ("expired", "stopped")

    @property
    def step(self) -> Step | None:
        return self.skill.definition.steps_by_id.get(self.step_id or "")

    @property
    def question(self) -> QuestionStep | None:
        """The question that is waiting for an answer."""
        step = self.step
        return step if isinstance(step, QuestionStep) and self.end_reason is None else None

    @property
    def awaits_follow_up(self) -> bool:
        """The flow's own question is not the one in front of the customer."""
        return self.follow_up is not None and self.follow_up["kind"] != "remembered"

    @property
    def awaits_secret(self) -> bool:
        return self.question is not None and self.question.sensitive

    @property
    def skipped(self) -> list[str]:
        """The keys of the optional questions that the customer has skipped."""
        keys = (step.input_key for step in self.skill.definition.questions if step.optional)
        return [key for key in keys if key in self.data and self.data[key] is None]

    @property
    def is_too_large(self) -> bool:
        return json_bytes(self.data) + json_bytes(self.context) > limits.RUN_DATA_BYTES

    @property
    def secret_patterns(self) -> list[str]:
        """Those of the sensitive questions that it has reached."""
        reached = (each for each in self.skill.definition.sensitive_steps if each.id in self.visits)
        return [pattern for step in reached if (pattern := step.input_validation.regex)]

    @property
    def public_values(self) -> set[str]:
        """What it holds from sources that are not secret."""
        earlier = [item for key, item in self.shown_context.items() if key not in self.new_context]
        return set(texts_in([self.shown_data, earlier]))

    def mask(self, value: Any, suspects: Collection[str] = (), names: Collection[str] = ()) -> Any:
        """`value` as it may be kept. `suspects` are secrets that its source has just been told.

        A secret that is commonplace, or equals a public value, may be there by chance. It is hidden
        only in a field that is named after its question, or that has one of these `names`.
        """
        if value and (self.secrets or suspects):
            steps = self.skill.definition.sensitive_steps
            paths = [*names, *(at for step in steps for at in [step.input_key, *step.prefill_from])]
            fields = {path.rpartition(".")[2] for path in paths}
            value = mask_fields(value, fields, {*self.secrets, *suspects})
            likely = likely_in(value, {*self.secrets, *suspects})
            if anywhere := {each for each in likely if each in suspects or is_distinctive(each)}:
                value = mask(value, anywhere - self.public_values)
        return mask_cards(value)

    def but(self, **changes: Any) -> "Run":
        """A changed copy, for what every turn does: `replace` takes ten times as long."""
        changed = object.__new__(Run)
        vars(changed).update(vars(self), **changes)
        return changed

    def with_conversation_of(self, last: "Run") -> "Run":
        """What belongs to no one flow passes from the run that spoke last to a caller or callee."""
        return replace(
            self,
            context=last.context,
            shown_context=last.shown_context,
            new_context=last.new_context,
            secrets=last.secrets,
            unconfirmed=last.unconfirmed,
            unplaced=last.unplaced,
            message_text=last.message_text,
        )

    def ended(self, reason: EndReason, detail: str | None = None) -> "Run":
        over = self.but(end_reason=reason, failed_reason=detail, question_id=None)
        return over.but(is_paused=False, follow_up=None, wishes=[], vague_time=None)

"""One run of a flow, pinned to the version it started on."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from skills.services.catalog import SkillVersion
from skills.services.definition import QuestionStep, Step

Status = Literal["in_progress", "completed", "abandoned", "failed"]
EndReason = Literal[
    "finished", "transferred",
    "cancelled", "escalated", "switched", "expired", "stopped",
    "attempts_exhausted", "tool_failed", "step_limit", "interrupted", "broken_definition",
]  # fmt: skip

_COMPLETED = {"finished", "transferred"}
_ABANDONED = {"cancelled", "escalated", "switched", "expired", "stopped"}


@dataclass(frozen=True)
class Run:
    id: str
    skill: SkillVersion
    last_active: datetime
    step_id: str | None = None  # where it waits, or where it ended
    data: dict[str, Any] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    attempts: int = 0  # rejected answers to the open question
    question_id: str | None = None
    end_reason: EndReason | None = None
    failed_reason: str | None = None

    @property
    def status(self) -> Status:
        if self.end_reason is None:
            return "in_progress"
        if self.end_reason in _COMPLETED:
            return "completed"
        return "abandoned" if self.end_reason in _ABANDONED else "failed"

    @property
    def step(self) -> Step | None:
        return self.skill.definition.steps_by_id.get(self.step_id or "")

    @property
    def question(self) -> QuestionStep | None:
        """The question that is waiting for an answer."""
        step = self.step
        return step if isinstance(step, QuestionStep) and self.end_reason is None else None

    def ended(self, reason: EndReason, detail: str | None = None) -> "Run":
        return replace(self, end_reason=reason, failed_reason=detail, question_id=None)

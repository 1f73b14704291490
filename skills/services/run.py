"""One run of a flow, pinned to the version it started on."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from skills.services import limits
from skills.services.catalog import SkillVersion
from skills.services.cleaning import json_bytes
from skills.services.copying import replace
from skills.services.definition import QuestionStep, Step
from skills.services.masking import MASK, mask
from skills.services.placeholders import spell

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
    given: list[str] = field(default_factory=list)  # the keys that the host started it with
    secrets: list[str] = field(default_factory=list)  # sensitive answers, as typed and as read
    visits: dict[str, int] = field(default_factory=dict)  # by step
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
    def awaits_secret(self) -> bool:
        return self.question is not None and self.question.sensitive

    @property
    def is_too_large(self) -> bool:
        return json_bytes(self.data) + json_bytes(self.context) > limits.RUN_DATA_BYTES

    @property
    def shown_data(self) -> dict[str, Any]:
        """The data as everyone but tools and conditions sees it."""
        keys = {step.input_key for step in self.skill.definition.sensitive_steps}
        shown = zip(self.data, self.hidden_in(list(self.data.values())), strict=True)
        return {key: MASK if key in keys else value for key, value in shown}

    def hidden_in(self, value: Any) -> Any:
        return mask(value, self.secrets)

    def hiding(self, *values: Any) -> "Run":
        """True and false are left out: hiding every one of them would only spoil the data."""
        new = [spell(value).strip() for value in values if type(value) in (str, int, float)]
        return replace(self, secrets=list(dict.fromkeys(filter(None, [*self.secrets, *new]))))

    def ended(self, reason: EndReason, detail: str | None = None) -> "Run":
        return replace(self, end_reason=reason, failed_reason=detail, question_id=None)

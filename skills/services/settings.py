"""A specialist's settings."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from skills.services import limits
from skills.services.definition.fields import (
    Items,
    Language,
    Minutes,
    ModelName,
    Region,
    Text,
    TimeZone,
    ToolName,
)
from skills.services.definition.rules import EscalationRule, Terms
from skills.services.flow.opening_hours import OpeningHours
from skills.services.flow.phrases import PhraseName
from skills.services.text.normalising import bare
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit

Strictness = Literal["strict", "balanced", "lenient"]

_CANCEL_PHRASES = [
    "cancel", "stop", "never mind", "nevermind", "quit", "exit",
    "please cancel", "cancel please", "cancel it", "cancel that", "forget it",
    "إلغاء", "توقف", "取消", "算了", "停止", "cancelar", "annuler",
]  # fmt: skip
_ASKS_FOR_A_PERSON = EscalationRule(moves=["human"], reason="The customer asked for a person")


class SpecialistSettings(Strict):
    persona: Annotated[str, Field(max_length=limits.INSTRUCTIONS_CHARS)] = ""
    prompt_assembler_enabled: bool = True
    prompt_budget_chars: Annotated[int, Field(ge=1, le=10_000_000)] = 64_000
    answered_by: Literal["host", "engine"] = "host"
    model: ModelName | None = None
    fallback_model: ModelName | None = None
    daily_model_calls: Annotated[int, Field(ge=0, le=10**9)] = 10_000
    classify: Literal["local", "model", "off"] = "local"
    default_language: Language = "en"
    languages: Annotated[list[Language], Field(max_length=100)] = []  # none means any
    region: Region | None = None
    time_zone: TimeZone | None = None
    opening_hours: OpeningHours | None = None  # none means always open
    match_by_meaning: Literal["off", Strictness] = "balanced"
    guidance_carry_turns: Annotated[int, Field(ge=0, le=100)] = 0
    flow_timeout_minutes: Minutes = 1_440
    retention_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    require_approval: bool = False
    cancel_phrases: Terms = _CANCEL_PHRASES
    escalation_rules: Items[EscalationRule] = [_ASKS_FOR_A_PERSON]
    tools: Items[ToolName] = []
    hand_over_tool: ToolName | None = None
    phrases: Annotated[dict[PhraseName, Text], Limit(limits.ITEMS)] = {}

    @property
    def uses_guidance(self) -> bool:
        return self.prompt_assembler_enabled or self.answered_by == "engine"

    @property
    def replies_plainly(self) -> bool:
        """Whether guidance reaches customers only by its answer."""
        return self.answered_by == "engine" and self.model is None

    @property
    def without_host(self) -> "SpecialistSettings":
        return self.model_copy(update={"answered_by": "engine"})

    @cached_property
    def bare_cancel_phrases(self) -> frozenset[str]:
        return frozenset(filter(None, map(bare, self.cancel_phrases)))

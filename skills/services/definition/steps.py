from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from skills.services.definition.fields import Name, Path, Priority, StepId, Text
from skills.services.definition.rules import Condition
from skills.services.definition.validation import Validation
from skills.services.validation.parsing import Strict

Visits = Annotated[int, Field(ge=1, le=1_000)]


class BaseStep(Strict):
    id: StepId
    name: Name = ""

    @property
    def links(self) -> dict[str, str | None]:
        """Where the step can lead, by the path of each field that says so."""
        fields = type(self).model_fields
        return {name: getattr(self, name) for name in fields if name.endswith("_step_id")}


class MessageStep(BaseStep):
    type: Literal["message"]
    messages: Text
    next_step_id: StepId | None = None


class QuestionStep(BaseStep):
    type: Literal["collect_input"]
    input_prompt: Text
    input_key: Name
    input_validation: Validation = Validation()
    max_attempts: Annotated[int, Field(ge=1, le=100)] = 3
    max_visits: Visits | None = None
    prefill_from: Annotated[list[Path], Field(max_length=20)] = []
    interruptible: bool = True
    sensitive: bool = False
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None


class Branch(Strict):
    conditions: list[Condition]
    next_step_id: StepId | None = None


class ConditionStep(BaseStep):
    type: Literal["condition"]
    branches: list[Branch]
    default_next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def links(self) -> dict[str, str | None]:
        targets = enumerate(branch.next_step_id for branch in self.branches)
        return {f"branches.{index}.next_step_id": target for index, target in targets} | (
            super().links
        )


class Constant(Strict):
    value: Any


Argument = Annotated[
    Annotated[Path, Tag("str")] | Annotated[Constant, Tag("Constant")],
    Discriminator(
        lambda value: "Constant" if isinstance(value, dict | Constant) else "str",
    ),
]


class ToolStep(BaseStep):
    type: Literal["tool_call"]
    tool_name: Name
    tool_input: dict[Name, Argument] = {}
    tool_result_key: Name | None = None
    tool_result_message: Text | None = None
    max_visits: Visits | None = None
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None


class TransferStep(BaseStep):
    type: Literal["transfer"]
    transfer_reason: Text | None = None
    transfer_priority: Priority = "MEDIUM"
    messages: Text | None = None


class EndStep(BaseStep):
    type: Literal["end"]
    messages: Text | None = None


Step = Annotated[
    MessageStep | QuestionStep | ConditionStep | ToolStep | TransferStep | EndStep,
    Discriminator("type"),
]

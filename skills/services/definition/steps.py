"""The fields of each type of step. What a step does with them is in `skills.services.steps`."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_type_hints

from pydantic import Discriminator, Field, Tag

from skills.services import limits
from skills.services.definition.fields import (
    Items,
    Name,
    Path,
    Priority,
    Slug,
    StepId,
    Text,
)
from skills.services.definition.rules import Condition, Terms, paths_in
from skills.services.definition.validation import Validation
from skills.services.flow.placeholders import placeholders_in
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit

Visits = Annotated[int, Field(ge=1, le=1_000)]


class BaseStep(Strict):
    """The checks and the editor know a step by its `exits`, `texts`, `reads` and `writes`.

    Each is keyed by the field that holds it, such as "branches.0.next_step_id". The defaults find
    the step's own fields: those named `..._step_id`, of the type `Text`, of the type `Path`, and
    named `..._key`. A type overrides one only to add what is nested in a list or an object.
    """

    id: StepId
    name: Name = ""

    @property
    def exits(self) -> dict[str, str | None]:
        """The ids of the steps that it can lead to. None stands for the end of the flow."""
        return {name: value for name, value in self if name.endswith("_step_id")}

    @property
    def texts(self) -> dict[str, Text]:
        """The texts that are translated and have their placeholders filled."""
        return {name: getattr(self, name) or {} for name in _fields_of_type(type(self), Text)}

    @property
    def reads(self) -> dict[str, str]:
        """The paths that it looks up, apart from the placeholders in its texts."""
        names = _fields_of_type(type(self), Path)
        return {name: path for name in names if (path := getattr(self, name)) is not None}

    @property
    def writes(self) -> dict[str, str]:
        """The keys of the collected data that it stores."""
        return {name: key for name, key in self if name.endswith("_key") and key is not None}

    def paths_looked_up(self) -> Iterator[tuple[str, str]]:
        """The placeholders in its texts and the paths that it reads, each after its field."""
        for field, text in self.texts.items():
            yield from ((field, path) for words in text.values() for path in placeholders_in(words))
        yield from self.reads.items()


class MessageStep(BaseStep):
    type: Literal["message"]
    messages: Text
    next_step_id: StepId | None = None


class QuestionStep(BaseStep):
    type: Literal["collect_input"]
    input_prompt: Text
    input_key: Name
    input_validation: Validation = Validation()
    label: Text | None = None  # what the answer is, such as "number of people"
    help: Text | None = None
    cues: Terms = []  # words that say a value belongs to this question
    optional: bool = False
    correctable: bool | None = None  # by default, if the customer gave the value
    remember: bool = False
    max_attempts: Annotated[int, Field(ge=1, le=100)] = 3
    max_visits: Visits | None = None
    prefill_from: Annotated[list[Path], Field(max_length=20)] = []
    interruptible: bool = True
    sensitive: bool = False
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def texts(self) -> dict[str, Text]:
        validation = self.input_validation
        error = {"input_validation.error_message": validation.error_message or {}}
        labels = {
            f"input_validation.options.{index}.label": option.label or {}
            for index, option in enumerate(validation.options)
        }
        return super().texts | error | labels

    @property
    def reads(self) -> dict[str, str]:
        paths = {f"prefill_from.{index}": path for index, path in enumerate(self.prefill_from)}
        if source := self.input_validation.options_from:
            paths["input_validation.options_from.path"] = source.path
        return paths


class Branch(Strict):
    conditions: Items[Condition]
    next_step_id: StepId | None = None


class ConditionStep(BaseStep):
    type: Literal["condition"]
    branches: Items[Branch]
    default_next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def exits(self) -> dict[str, str | None]:
        targets = enumerate(branch.next_step_id for branch in self.branches)
        return {f"branches.{index}.next_step_id": each for index, each in targets} | super().exits

    @property
    def reads(self) -> dict[str, str]:
        return {
            field: path
            for index, branch in enumerate(self.branches)
            for field, path in paths_in(branch.conditions, f"branches.{index}").items()
        }


class Constant(Strict):
    value: Any


Argument = Annotated[
    Annotated[Path, Tag("str")] | Annotated[Constant, Tag("Constant")],
    Discriminator(
        lambda value: "Constant" if isinstance(value, dict | Constant) else "str",
    ),
]
Arguments = Annotated[dict[Name, Argument], Limit(limits.ITEMS)]


class ToolStep(BaseStep):
    type: Literal["tool_call"]
    tool_name: Name
    tool_input: Arguments = {}
    tool_result_key: Name | None = None
    tool_result_message: Text | None = None
    max_visits: Visits | None = None
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def reads(self) -> dict[str, str]:
        arguments = self.tool_input.items()
        return {f"tool_input.{name}": path for name, path in arguments if isinstance(path, str)}


class Assignment(Strict):
    key: Name
    operation: Literal["copy", "add", "subtract", "multiply", "count"] = "copy"
    of: Annotated[list[Argument], Field(max_length=100)]


class SetStep(BaseStep):
    type: Literal["set"]
    assignments: Annotated[list[Assignment], Field(max_length=100)]
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def reads(self) -> dict[str, str]:
        return {
            f"assignments.{index}.of.{place}": source
            for index, assignment in enumerate(self.assignments)
            for place, source in enumerate(assignment.of)
            if isinstance(source, str)
        }

    @property
    def writes(self) -> dict[str, str]:
        return {f"assignments.{index}.key": each.key for index, each in enumerate(self.assignments)}


class CallStep(BaseStep):
    type: Literal["call_flow"]
    skill: Slug
    input: Arguments = {}
    result_key: Name | None = None
    next_step_id: StepId | None = None
    on_failure_step_id: StepId | None = None

    @property
    def reads(self) -> dict[str, str]:
        return {f"input.{key}": path for key, path in self.input.items() if isinstance(path, str)}

    @property
    def answers_key(self) -> str:
        """What the paths of the called flow's questions start with."""
        return self.result_key or self.id.replace(".", "_")


class TransferStep(BaseStep):
    type: Literal["transfer"]
    transfer_reason: Text | None = None
    transfer_priority: Priority = "MEDIUM"
    team: Name | None = None
    messages: Text | None = None


class EndStep(BaseStep):
    type: Literal["end"]
    messages: Text | None = None


Step = Annotated[
    MessageStep
    | QuestionStep
    | ConditionStep
    | ToolStep
    | SetStep
    | CallStep
    | TransferStep
    | EndStep,
    Discriminator("type"),
]
STEP_MODELS: dict[str, type[BaseStep]] = {
    get_args(model.model_fields["type"].annotation)[0]: model
    for model in get_args(get_args(Step)[0])
}


@cache
def _fields_of_type(model: type, wanted: Any) -> list[str]:
    hints = get_type_hints(model, include_extras=True)
    return [name for name, hint in hints.items() if hint in (wanted, wanted | None)]

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from skills.services import limits
from skills.services.definition.fields import Items, LongText, Minutes, Name, Pattern, Text
from skills.services.definition.rules import Condition, EscalationRule, Terms
from skills.services.definition.steps import CallStep, QuestionStep, Step, ToolStep
from skills.services.text.normalising import bare, normalise
from skills.services.validation.parsing import Strict

# Stored with every version. Raise it when a stored definition would need upgrading to be read.
FORMAT = 1

Kind = Literal["guidance", "flow"]
KeywordMatch = Literal["auto", "word", "substring"]
Examples = Annotated[
    list[Annotated[str, Field(max_length=limits.EXAMPLE_CHARS)]],
    Field(max_length=limits.EXAMPLES_PER_SKILL),
]


class Trigger(Strict):
    description: LongText = ""
    topics: Terms = []
    keywords: Terms = []
    keyword_match: KeywordMatch = "auto"
    intents: Terms = []
    examples: Examples = []
    counter_examples: Examples = []
    conditions: Items[Condition] = []

    @cached_property
    def terms(self) -> list[str]:
        """Topics, then keywords: normalised, distinct, in the author's order."""
        return list(dict.fromkeys(filter(None, map(normalise, self.topics + self.keywords))))

    @property
    def can_match(self) -> bool:
        return bool(self.terms or self.intents or self.examples)

    @cached_property
    def bare_counter_examples(self) -> frozenset[str]:
        return frozenset(map(bare, self.counter_examples))


class ResponseTemplate(Strict):
    name: Name = ""
    text: Text


class RedLine(Strict):
    rule: LongText
    pattern: Pattern | None = None


class Definition(Strict):
    """A skill: `instructions` make it guidance, `steps` a flow."""

    name: Name
    title: Text | None = None  # what customers are shown when they are asked which skill they mean
    description: LongText = ""
    priority: Annotated[int, Field(ge=-(10**9), le=10**9)] = 0
    trigger: Trigger = Trigger()
    instructions: Annotated[str, Field(max_length=limits.INSTRUCTIONS_CHARS)] = ""
    answer: Text | None = None  # what customers are sent when no model writes the reply
    response_templates: Items[ResponseTemplate] = []
    red_lines: Items[RedLine] = []
    escalation_rules: Items[EscalationRule] = []
    tools: Items[Name] = []
    timeout_minutes: Minutes | None = None
    steps: Annotated[list[Step], Field(max_length=limits.STEPS)] = []

    @property
    def kind(self) -> Kind:
        return "flow" if self.steps else "guidance"

    @cached_property
    def steps_by_id(self) -> dict[str, Step]:
        return {step.id: step for step in self.steps}

    @cached_property
    def writers(self) -> dict[str, list[Step]]:
        """By key of the collected data, the steps that store it."""
        writers: dict[str, list[Step]] = {}
        for step in self.steps:
            for key in filter(None, step.writes.values()):
                writers.setdefault(key, []).append(step)
        return writers

    def reachable_from(self, step_id: str, *, avoiding: Collection[str] = ()) -> set[str]:
        """The ids of this step and of all that it can lead to."""
        reached, waiting = set(avoiding), [step_id]
        while waiting:
            if (step := self.steps_by_id.get(waiting.pop())) and step.id not in reached:
                reached.add(step.id)
                waiting += filter(None, step.exits.values())
        return reached.difference(avoiding)

    @cached_property
    def questions(self) -> list[QuestionStep]:
        return [step for step in self.steps if isinstance(step, QuestionStep)]

    @cached_property
    def sensitive_steps(self) -> list[QuestionStep]:
        return [step for step in self.questions if step.sensitive]

    @cached_property
    def sensitive_keys(self) -> frozenset[str]:
        return frozenset(step.input_key for step in self.sensitive_steps)

    @property
    def called_tools(self) -> set[str]:
        return {step.tool_name for step in self.steps if isinstance(step, ToolStep)}

    @property
    def called_flows(self) -> set[str]:
        return {step.skill for step in self.steps if isinstance(step, CallStep)}

    def expanded(self) -> dict[str, Any]:
        """As a version stores it: every default and every text's language written out."""
        return self.model_dump(mode="json")

"""The only description of a skill: frozen models that the API, editor and engine all share."""

from skills.services.definition.fields import Priority, Slug, Text
from skills.services.definition.rules import Condition, EscalationRule
from skills.services.definition.skill import (
    FORMAT,
    Definition,
    KeywordMatch,
    Kind,
    RedLine,
    Trigger,
)
from skills.services.definition.steps import (
    ConditionStep,
    Constant,
    EndStep,
    MessageStep,
    QuestionStep,
    Step,
    ToolStep,
    TransferStep,
)
from skills.services.definition.validation import Option, OptionsFrom, Validation

__all__ = [
    "FORMAT",
    "Condition",
    "ConditionStep",
    "Constant",
    "Definition",
    "EndStep",
    "EscalationRule",
    "KeywordMatch",
    "Kind",
    "MessageStep",
    "Option",
    "OptionsFrom",
    "Priority",
    "QuestionStep",
    "RedLine",
    "Slug",
    "Step",
    "Text",
    "ToolStep",
    "TransferStep",
    "Trigger",
    "Validation",
]

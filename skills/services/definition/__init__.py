"""The only description of a skill: frozen models that the API, editor and engine all share."""

from skills.services.definition.fields import MoveName, Priority, Slug, Text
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
    CallStep,
    ConditionStep,
    Constant,
    EndStep,
    MessageStep,
    QuestionStep,
    SetStep,
    Step,
    ToolStep,
    TransferStep,
)
from skills.services.definition.validation import Option, OptionsFrom, Validation

__all__ = [
    "FORMAT",
    "CallStep",
    "Condition",
    "ConditionStep",
    "Constant",
    "Definition",
    "EndStep",
    "EscalationRule",
    "KeywordMatch",
    "Kind",
    "MessageStep",
    "MoveName",
    "Option",
    "OptionsFrom",
    "Priority",
    "QuestionStep",
    "RedLine",
    "SetStep",
    "Slug",
    "Step",
    "Text",
    "ToolStep",
    "TransferStep",
    "Trigger",
    "Validation",
]

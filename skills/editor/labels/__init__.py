"""What the forms call each field, in the order shown. Types and limits come from the models."""

from skills.editor.labels.label import Label, Section, StepType
from skills.editor.labels.parts import MOVES, PARTS, WEEKDAYS
from skills.editor.labels.phrases import PHRASES
from skills.editor.labels.sections import PLAIN_GUIDANCE, SKILL, SPECIALIST
from skills.editor.labels.steps import STEP_TYPES

__all__ = [
    "MOVES",
    "PARTS",
    "PHRASES",
    "PLAIN_GUIDANCE",
    "SKILL",
    "SPECIALIST",
    "STEP_TYPES",
    "WEEKDAYS",
    "Label",
    "Section",
    "StepType",
]

"""What each type of step does in a run, and how it is checked: one file for each type.

To add a type, write its fields in `definition/steps.py`, its handler in a file here, and its line
in `HANDLERS`. The editor needs its entry in `STEP_TYPES` in `skills/editor/labels/steps.py`, and
an icon in `skills/static/skills/icons.svg`. `tests/skills/services/steps/` names what is missing.

The fields are in another package to avoid an import cycle: a handler imports the run, and the run
imports the definition.
"""

from typing import Any

from skills.services.definition import Step
from skills.services.steps import call_flow, condition, end, message, question, set, tool, transfer
from skills.services.steps.base import StepHandler

HANDLERS: dict[str, type[StepHandler[Any]]] = {
    "message": message.MessageHandler,
    "collect_input": question.QuestionHandler,
    "condition": condition.ConditionHandler,
    "tool_call": tool.ToolHandler,
    "set": set.SetHandler,
    "call_flow": call_flow.CallHandler,
    "transfer": transfer.TransferHandler,
    "end": end.EndHandler,
}


def handler_for(step: Step) -> StepHandler[Any]:
    return HANDLERS[step.type](step)

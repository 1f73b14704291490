"""Every small way to break a flow, each with what a conversation does if it passes that place."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import get_args

from skills.services.definition import ConditionStep, Priority, QuestionStep, ToolStep, TransferStep
from skills.services.flow.exits import exits_of

LOST = "We have lost your parcel."
GONE = object()
OPPOSITES = {"eq": "neq", "neq": "eq", "lt": "gte", "gt": "lte"}


@dataclass(frozen=True)
class Break:
    kind: str
    name: str
    flow: dict  # the whole definition, broken
    is_passed_by: Callable  # of a conversation's `Visit` to the flow
    language: str = "en"


def breaks_of(definition):
    data = definition.model_dump(mode="json")
    for index, step in enumerate(definition.steps):
        for make in (_exits, _conditions, _arguments, _texts, _buttons, _priorities):
            for kind, field, value, *place in make(step):
                name = f"{step.id}.{field} {'removed' if value is GONE else f'= {value!r}'}"
                yield Break(kind, name, _with(data, index, field, value), *place)


def _with(data, index, field, value):
    data = deepcopy(data)
    if isinstance(value, dict) and "id" in value:  # a new step
        data["steps"].append(value)
        value = value["id"]
    *parents, last = field.split(".", 1 if field.startswith("tool_input") else -1)
    holder = data["steps"][index]
    for part in parents:
        holder = holder[int(part) if part.isdigit() else part]
    last = int(last) if last.isdigit() else last
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return data


def _leaving(step, field):
    return lambda visit: (step.id, field) in visit.exits


def _saying(step, text):
    words = max(re.split(r"{{.*?}}", text), key=len).strip()
    return lambda visit: words in visit.words.get(step.id, "")


def _exits(step):
    exits = exits_of(step)
    for field, target in exits.items():
        for wrong in dict.fromkeys([None, *exits.values()]):
            if wrong != target:
                yield "branch", field, wrong, _leaving(step, field)
        extra = {"id": "extra", "type": "message", "messages": LOST, "next_step_id": target}
        yield "extra message", field, extra, _leaving(step, field)


def _conditions(step):
    for number, branch in enumerate(step.branches if isinstance(step, ConditionStep) else ()):
        place = _leaving(step, f"branches.{number}.next_step_id")
        for at, condition in enumerate(branch.conditions):
            field = f"branches.{number}.conditions.{at}.operator"
            yield "branch", field, OPPOSITES[condition.operator], place


def _arguments(step):
    for name in step.tool_input if isinstance(step, ToolStep) else ():
        for wrong in ({"value": "87654321"}, GONE):
            yield "argument", f"tool_input.{name}", wrong, lambda visit: step.id in visit.steps


def _texts(step):
    for field, text in step.texts.items():
        for language, words in text.items():
            kind = "button" if ".options." in field else "text"
            if field == "label":  # it is said before its answer
                place = _naming(words)
            elif field == "transfer_reason" and language != "en":
                continue  # agents read the specialist's own language
            else:
                place = _saying(step, words)
            yield kind, f"{field}.{language}", f"{words} {LOST}", place, language


def _naming(label):
    return lambda visit: f"{label}: " in visit.words_anywhere


def _buttons(step):
    if not isinstance(step, QuestionStep):
        return
    asked, validation = _saying(step, step.input_prompt["en"]), step.input_validation
    yield "button", "optional", True, asked  # which adds "Skip"
    for number in range(len(validation.options)):
        yield "button", f"input_validation.options.{number}", GONE, asked
    if source := validation.options_from:
        yield "button", "input_validation.options_from.label", source.value, asked
    if validation.type == "yes_no":
        yield "button", "input_validation.type", "text", asked


def _priorities(step):
    if isinstance(step, TransferStep):
        for priority in get_args(Priority):
            if priority != step.transfer_priority:
                yield "priority", "transfer_priority", priority, lambda v: step.id in v.steps
        yield "priority", "team", "sales", lambda visit: step.id in visit.steps

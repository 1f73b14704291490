"""Keeps a flow's "try again" from doing twice what a failed call may already have done."""

import hashlib
import json
from dataclasses import replace

from skills.services.definition import ToolStep
from skills.services.flow.run import Run, UncertainCall
from skills.services.flow.tool_calls import BoundTool, ToolCall, ToolResult


def call_for(run: Run, step: ToolStep, new: ToolCall, tool: BoundTool | None) -> ToolCall | None:
    """The call to send, under its first id if it is a repeat; or None if it must not be sent."""
    if not run.uncertain_calls:
        return new
    digest = _digest(new)
    same = next((each for each in run.uncertain_calls if each["digest"] == digest), None)
    is_repeat = same or any(each["step_id"] == step.id for each in run.uncertain_calls)
    if is_repeat and not (tool and tool.is_repeatable):
        return None
    return replace(new, id=same["id"]) if same else new


def with_outcome(run: Run, step: ToolStep, call: ToolCall, result: ToolResult) -> Run:
    """Only a success settles a call: a repeat that fails says nothing of the first attempt."""
    others = [each for each in run.uncertain_calls if each["id"] != call.id]
    if result.outcome_unknown:
        uncertain = UncertainCall(id=call.id, step_id=step.id, digest=_digest(call))
        return replace(run, uncertain_calls=[*others, uncertain])
    return replace(run, uncertain_calls=others) if result.ok else run


def _digest(call: ToolCall) -> str:
    return hashlib.sha256(
        json.dumps([call.name, call.arguments], sort_keys=True).encode()
    ).hexdigest()

"""Every tool is called through here. Whatever goes wrong comes back as a failed result."""

import logging
import time
import traceback
from dataclasses import replace

from skills import metrics
from skills.encryption import WrongSecretKey
from skills.models import Tool
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.flow.tool_schema import arguments_fault
from skills.tools.deadline import Deadline
from skills.tools.endpoints import call_endpoint
from skills.tools.errors import TIMED_OUT, CallFailed
from skills.tools.functions import call_function

logger = logging.getLogger("skills.tools")


def call_tool(tool: Tool, call: ToolCall, *, seconds: float | None = None) -> ToolResult:
    """Call `tool` within its own timeout, or `seconds` if that is less. Never raises."""
    started = time.monotonic()
    allowed = tool.timeout_seconds if seconds is None else min(tool.timeout_seconds, seconds)
    perform = call_function if tool.function else call_endpoint
    outcome: metrics.ToolOutcome = "failed"
    try:
        if fault := arguments_fault(tool.parameters, call.arguments):
            raise CallFailed(fault)
        result = perform(tool, call, Deadline(started + allowed))
        if result.error is None:
            outcome = "ok"
        elif not tool.function:  # a function words its own error, and may quote an argument
            _log_failure(tool, call, result)
    except CallFailed as failure:
        outcome = "timed_out" if str(failure) == TIMED_OUT else "failed"
        result = ToolResult(error=str(failure), outcome_unknown=failure.outcome_unknown)
        _log_failure(tool, call, result)
    except WrongSecretKey:
        result = ToolResult(error="The tool's secrets were encrypted under another secret key.")
        _log_failure(tool, call, result)
    except Exception as crash:
        # The frames without the exception's text, which often quotes an argument.
        logger.error(
            "Tool %s of organization %s crashed on call %r with %s:\n%s",
            tool.name,
            tool.organization_id,
            call.id,
            type(crash).__name__,
            "".join(traceback.format_tb(crash.__traceback__)),
        )
        outcome, result = "crashed", ToolResult(error="The tool failed unexpectedly.")
    taken = time.monotonic() - started
    metrics.count_tool_call(outcome, taken)
    return replace(result, milliseconds=round(taken * 1000))


def _log_failure(tool: Tool, call: ToolCall, result: ToolResult) -> None:
    logger.warning(
        "Tool %s of organization %s failed on call %r: %s",
        tool.name,
        tool.organization_id,
        call.id,
        result.error,
    )

"""Calls a Python function that the installation has registered."""

import copy
import inspect
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string

from skills.models import Tool
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.validation.cleaning import clean, clean_text, json_bytes
from skills.tools.deadline import Deadline, Threads
from skills.tools.errors import TOO_LARGE, CallFailed, ToolError, refused_answer

THREADS_PER_FUNCTION = 32
_ERROR_CHARS = 1_000

# Each function has its own, so that one that hangs does not stop the others.
_threads: dict[str, Threads] = {}


def call_function(tool: Tool, call: ToolCall, deadline: Deadline) -> ToolResult:
    path = settings.SKILLENGINE_PYTHON_TOOLS.get(tool.function)
    if path is None:
        raise CallFailed("The tool's function is not registered in SKILLENGINE_PYTHON_TOOLS.")
    arguments = copy.deepcopy(call.arguments)  # the function may change them, even after a timeout
    offered = {"call_id": call.id, "organization_id": tool.organization_id}
    threads = _threads.setdefault(path, Threads(THREADS_PER_FUNCTION))
    return threads.run(lambda: _invoke(path, arguments, offered), deadline)


def _invoke(path: str, arguments: dict[str, Any], offered: dict[str, Any]) -> ToolResult:
    try:
        function = import_string(path)
        declared = inspect.signature(function).parameters
        keywords = {name: value for name, value in offered.items() if name in declared}
        if inspect.iscoroutinefunction(function):
            function = async_to_sync(function)
        return ToolResult(body=_storable(function(arguments, **keywords)))
    except ToolError as failure:
        message = clean_text(str(failure))[:_ERROR_CHARS] or "The tool reported a failure."
        return ToolResult(body=_storable(failure.body), error=message)
    finally:
        connections.close_all()


def _storable(value: Any) -> Any:
    try:
        value = clean(value, spell_large=True)
    except Invalid as invalid:
        raise refused_answer(invalid) from None
    if json_bytes(value) > limits.TOOL_ANSWER_BYTES:
        raise CallFailed(TOO_LARGE, outcome_unknown=True)
    return value

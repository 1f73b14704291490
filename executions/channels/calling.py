"""Calls a channel's service, with a tool's address guard, deadline and limit on the answer."""

import time
from dataclasses import replace
from typing import Any

import httpx

from executions.channels.adapter import DeliveryError
from executions.channels.credentials import IN_THE_CLEAR
from skills.services import limits
from skills.services.flow.tool_calls import ToolResult
from skills.tools.deadline import Deadline
from skills.tools.endpoints import send
from skills.tools.errors import CallFailed
from skills.tools.guard import exposes_headers

_HEADERS = {
    "Accept": "application/json",
    "Accept-Encoding": "identity",
    "User-Agent": "SkillEngine",
}


def post(service: str, url: str, credentials: dict[str, str], body: dict[str, Any]) -> ToolResult:
    """The result's error is safe to show. Its body is not: it may quote a token or a customer."""
    request = httpx.Request("POST", url, headers=_HEADERS | credentials, json=body)
    if exposes_headers(request.url, credentials):
        raise DeliveryError(IN_THE_CLEAR, permanent=True)
    try:
        result = send(request, Deadline(time.monotonic() + limits.CHANNEL_CALL_SECONDS))
    except CallFailed as failure:
        result = ToolResult(error=str(failure), outcome_unknown=failure.outcome_unknown)
    return replace(result, error=result.error and result.error.replace("The tool", service))


def may_pass(result: ToolResult) -> bool:
    """Whether the same call could succeed later, going by HTTP alone."""
    return result.status in (None, 408, 429) or (result.status or 0) >= 500

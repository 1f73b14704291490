"""Calls a tool over HTTP."""

from contextlib import closing
from dataclasses import replace

import httpx
from ssrfguard import SSRFGuardError

from skills.models import Tool
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.text.masking import mask
from skills.tools.causes import explain
from skills.tools.connecting import Connection
from skills.tools.deadline import Deadline, Threads
from skills.tools.errors import TIMED_OUT, CallFailed
from skills.tools.request import build_request
from skills.tools.response import read_response
from skills.tools.secret_headers import quotable_secrets
from skills.tools.transports import open_response

_UNREACHABLE = "The tool could not be reached."
_BAD_CERTIFICATE = "The tool's TLS certificate could not be verified."

_threads = Threads(128)


def call_endpoint(tool: Tool, call: ToolCall, deadline: Deadline) -> ToolResult:
    result = send(build_request(tool, call), deadline)
    secrets = list(quotable_secrets(tool.headers, has_failed=not result.ok))
    return replace(result, body=mask(result.body, secrets))


def send(request: httpx.Request, deadline: Deadline) -> ToolResult:
    """To an allowed address only, with no redirect followed. Raises `CallFailed`."""
    connection = Connection()
    request.extensions = {
        "timeout": httpx.Timeout(deadline.seconds_left()).as_dict(),
        "trace": connection.watch,
    }
    try:
        with closing(connection):
            return _threads.run(lambda: _exchange(request, connection), deadline)
    except CallFailed as failure:
        failure.outcome_unknown &= connection.has_sent
        raise


def _exchange(request: httpx.Request, connection: Connection) -> ToolResult:
    status = None
    try:
        with open_response(request) as response:
            status = response.status_code
            return read_response(response)
    except SSRFGuardError:
        raise CallFailed(
            "The tool's address is neither public nor listed in SKILLENGINE_TOOL_ALLOW."
        ) from None
    except httpx.TimeoutException:
        raise CallFailed(TIMED_OUT, outcome_unknown=True) from None
    except httpx.TransportError as error:
        if not connection.has_sent:
            cause = explain(error, unreachable=_UNREACHABLE, bad_certificate=_BAD_CERTIFICATE)
            raise CallFailed(cause) from None
        broken = "The tool's answer broke off or was not valid HTTP."
        return ToolResult(status=status, error=broken, outcome_unknown=True)

"""Calls a tool over HTTP."""

from contextlib import closing
from dataclasses import replace

import httpx
from ssrfguard import SSRFGuardError

from skills.models import Tool
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.text.masking import mask
from skills.tools.connecting import Connection, is_about_certificate
from skills.tools.deadline import Deadline, Threads
from skills.tools.errors import TIMED_OUT, CallFailed
from skills.tools.guard import transport_for
from skills.tools.request import build_request
from skills.tools.response import read_response
from skills.tools.secret_headers import quotable_secrets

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
            return _threads.run(lambda: _exchange(request), deadline)
    except CallFailed as failure:
        failure.outcome_unknown &= connection.was_connected
        raise


def _exchange(request: httpx.Request) -> ToolResult:
    status = None
    try:
        with (
            transport_for(request.url) as transport,
            closing(transport.handle_request(request)) as response,
        ):
            status = response.status_code
            return read_response(response)
    except SSRFGuardError:
        raise CallFailed(
            "The tool's address is neither public nor listed in SKILLENGINE_TOOL_ALLOW."
        ) from None
    except httpx.TimeoutException:
        raise CallFailed(TIMED_OUT, outcome_unknown=True) from None
    except httpx.ConnectError as error:
        if is_about_certificate(error):
            raise CallFailed("The tool's TLS certificate could not be verified.") from None
        raise CallFailed("The tool could not be reached.") from None
    except httpx.TransportError:
        broken = "The tool's answer broke off or was not valid HTTP."
        return ToolResult(status=status, error=broken, outcome_unknown=True)

"""Carries an SDK's request as a tool's is carried: through the address guard, under one deadline.

The SDK is handed only an answer that is JSON and no error. Anything else raises `ModelFailed`.
"""

import time
from contextlib import closing
from typing import Any

import httpx
import httpx2
from ssrfguard import SSRFGuardError

from skills.language_models import errors
from skills.language_models.answers import is_web_page
from skills.language_models.errors import ModelFailed
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.validation.cleaning import parse_json
from skills.tools import errors as tool_errors
from skills.tools.causes import explain
from skills.tools.connecting import Connection
from skills.tools.deadline import Deadline, Threads
from skills.tools.guard import exposes_headers
from skills.tools.response import read_content
from skills.tools.transports import open_response

_HEADERS = {
    "Accept": "application/json",
    "Accept-Encoding": "identity",
    "Content-Type": "application/json",
    "User-Agent": "SkillEngine",
}
_REWORDED = {
    tool_errors.TIMED_OUT: errors.TIMED_OUT,
    tool_errors.TOO_MANY: errors.TOO_MANY,
    tool_errors.TOO_LARGE: errors.TOO_LARGE,
}

_threads = Threads(128)


def guarded_client(headers: dict[str, str]) -> httpx2.Client:
    """`headers` take the place of the SDK's, to which the environment can add keys and accounts."""
    return httpx2.Client(transport=_GuardedTransport(headers), trust_env=False)


class _GuardedTransport(httpx2.BaseTransport):
    def __init__(self, headers: dict[str, str]) -> None:
        self._headers = headers

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url, timeouts = httpx.URL(str(request.url)), request.extensions["timeout"]
        if exposes_headers(url, self._headers):
            raise ModelFailed(errors.IN_THE_CLEAR)
        deadline, connection = Deadline(time.monotonic() + timeouts["read"]), Connection()
        guarded = httpx.Request(
            request.method,
            url,
            headers=_HEADERS | self._headers,
            content=request.read(),
            extensions={"timeout": timeouts, "trace": connection.watch},
        )
        try:
            with closing(connection):
                status, content = _threads.run(lambda: _exchange(guarded, connection), deadline)
        except tool_errors.CallFailed as failure:
            raise ModelFailed(_REWORDED.get(str(failure), errors.UNREADABLE)) from None
        return httpx2.Response(200, json=_body(status, content))


def _exchange(request: httpx.Request, connection: Connection) -> tuple[int, bytes]:
    try:
        with open_response(request) as response:
            return response.status_code, read_content(response, limits.MODEL_ANSWER_BYTES)
    except SSRFGuardError:
        raise ModelFailed(errors.NOT_ALLOWED) from None
    except httpx.TimeoutException:
        raise ModelFailed(errors.TIMED_OUT) from None
    except httpx.TransportError as error:
        if connection.has_sent:
            raise ModelFailed(errors.BROKE_OFF) from None
        raise ModelFailed(
            explain(error, unreachable=errors.UNREACHABLE, bad_certificate=errors.BAD_CERTIFICATE)
        ) from None


def _body(status: int, content: bytes) -> dict[str, Any]:
    try:
        body = parse_json(content, spell_large=True, most_values=limits.JSON_VALUES)
    except Invalid:
        body = None
    if not 200 <= status < 300 or errors.error_in(body):
        raise errors.refusal(status, body)
    if isinstance(body, dict):
        return body
    if not content.strip():
        raise ModelFailed(errors.EMPTY)
    is_page = is_web_page(content[:1_000].decode(errors="replace"))
    raise ModelFailed(errors.WEB_PAGE if is_page else errors.UNREADABLE)

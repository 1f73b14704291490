"""Calls to unsaved tools. Without the `db` fixture, a query would fail the test."""

import threading
import uuid

from skills.encryption import seal
from skills.models import Tool
from skills.services.flow.tool_calls import ToolCall
from skills.tools import call_tool, new_signing_secret

SECRET = new_signing_secret()
ORGANIZATION_ID = uuid.UUID(int=7)
TIMED_OUT = "The tool did not answer in time."
TOO_LARGE = "The tool's answer is larger than the limit of 256 KB."
LIMIT = 256 * 1024


def make_tool(url="", headers=None, **fields):
    return Tool(
        organization_id=ORGANIZATION_ID,
        name="lookup",
        url=url,
        sealed_headers=seal(headers or {}),
        sealed_signing_secret=seal(SECRET),
        **fields,
    )


def call(url="", arguments=None, *, seconds=None, call_id="call-1", **fields):
    tool_call = ToolCall(call_id, "lookup", arguments or {})
    return call_tool(make_tool(url, **fields), tool_call, seconds=seconds)


def tool_threads_end():
    threads = [thread for thread in threading.enumerate() if thread.name == "tool"]
    for thread in threads:
        thread.join(5)
    return not any(thread.is_alive() for thread in threads)

"""A tool call that a host's model asks for. The host may retry it; the tool must not act twice."""

import json
from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from executions.models import SentCall
from executions.runtime import capacity
from skills.encryption import fingerprints
from skills.models import Tool
from skills.models.plain_sql import release_connection
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.tools import call_tool

_REMEMBERED = timedelta(days=1)
_ALREADY_SENT = "This call was sent before and may have taken effect, so it is not sent again."


def call_for_host(tool: Tool, arguments: dict[str, object], call_id: str | None) -> ToolResult:
    call = ToolCall(call_id or str(uuid4()), tool.name, arguments)
    owner = tool.organization_id
    with capacity.calling(owner), capacity.calling_tool(owner, tool.name):
        claim = None
        if call_id and not tool.is_repeatable and not (claim := _claim(tool, call)):
            return ToolResult(error=_ALREADY_SENT)
        release_connection()
        result = call_tool(tool, call)
    if claim and not (result.ok or result.outcome_unknown):
        claim.delete()
    return result


def drop_old_claims() -> None:
    SentCall.objects.filter(created_at__lt=timezone.now() - _REMEMBERED).delete()


def _claim(tool: Tool, call: ToolCall) -> SentCall | None:
    """None if this call has been claimed already, on any worker."""
    identity = json.dumps([tool.id.hex, call.id, call.arguments], sort_keys=True)
    claim, is_new = SentCall.objects.get_or_create(fingerprint=fingerprints(identity)[0])
    return claim if is_new else None

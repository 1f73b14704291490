"""Performs the tool call that a turn waits for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from skills.models import Tool
from skills.services.catalog import Catalog
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.outcome import Outcome
from skills.tools.calling import call_tool


@dataclass(frozen=True)
class Performer:
    perform: Callable[[], ToolResult]
    seconds: float = 0  # the most that it takes; with none, it does no I/O and needs no checkpoint


def performer_of(
    call: ToolCall, outcome: Outcome, catalog: Catalog, organization_id: UUID
) -> Performer:
    tools = Tool.objects.of(organization_id)
    if call.name not in catalog.tools or not (tool := tools.filter(name=call.name).first()):
        return Performer(partial(ToolResult, error="The tool is not bound to this specialist."))
    if (seconds := min(tool.timeout_seconds, outcome.tool_seconds_left)) <= 0:
        return Performer(partial(ToolResult, error="This turn has used its 60 seconds for tools."))
    return Performer(partial(call_tool, tool, call, seconds=seconds), seconds)


def is_repeatable(call: ToolCall, catalog: Catalog) -> bool:
    """Whether it may be performed again when nobody knows what the first attempt did."""
    tool = catalog.tools.get(call.name)
    return tool is not None and tool.is_repeatable

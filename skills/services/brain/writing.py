"""A reply while it is being written. A checkpoint stores this, so it holds nothing but JSON."""

from dataclasses import dataclass, field

from skills.services.brain.calls import ModelCall, ToolRequest


@dataclass(frozen=True)
class Writing:
    call: ModelCall  # the next one. Its last exchange gathers the results of the requests.
    requests: list[ToolRequest] = field(default_factory=list)  # those still to be answered
    customer_texts: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)  # the thread's earlier ones
    results: list[str] = field(default_factory=list)  # of this turn's tools, as JSON
    tool_calls: int = 0

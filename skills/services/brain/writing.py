"""A reply while it is being written. A checkpoint stores this, so it holds nothing but JSON."""

from dataclasses import dataclass, field, replace

from skills.services.brain.calls import Exchange, ModelCall, ToolRequest


@dataclass(frozen=True)
class Writing:
    call: ModelCall  # the next one. Its last exchange gathers the results of the requests.
    requests: list[ToolRequest] = field(default_factory=list)  # those still to be answered
    customer_texts: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)  # the thread's earlier ones
    results: list[str] = field(default_factory=list)  # of this turn's tools, as JSON
    tool_calls: int = 0
    is_resent: bool = False  # the tool call is made again, and may have acted the first time

    def after(self, exchange: Exchange) -> "Writing":
        return replace(self, call=replace(self.call, exchanges=[*self.call.exchanges, exchange]))

    def with_result(self, result: str) -> "Writing":
        """With the result of its first open request."""
        (request, *rest), (*earlier, last) = self.requests, self.call.exchanges
        last = replace(last, results=last.results | {request.id: result})
        call = replace(self.call, exchanges=[*earlier, last])
        return replace(self, call=call, requests=rest, tool_calls=self.tool_calls + 1)

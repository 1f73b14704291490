"""What the engine asks of a tool and what comes back. Performing the call is the caller's job."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ToolOffer:
    """A bound tool, as the host's model is told of it."""

    name: str
    description: str
    parameters: dict[str, Any] | None


@dataclass(frozen=True)
class BoundTool(ToolOffer):
    """With what a flow needs to know of it besides."""

    is_repeatable: bool = False  # a call that may have arrived can safely be sent again
    takes_query: bool = False  # its arguments go in the URL's query
    read_only: bool = False
    url_arguments: tuple[str, ...] = ()  # those that its URL's path is made with


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolResult:
    body: Any = None
    status: int | None = None  # None if no HTTP answer came
    error: str | None = None  # a plain sentence, free of addresses, secrets and arguments
    milliseconds: int = 0
    outcome_unknown: bool = False  # it failed, but may have taken effect

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def value(self) -> Any:
        """What a flow stores."""
        if self.ok:
            return self.body
        return {"error": self.error, "status": self.status, "body": self.body}

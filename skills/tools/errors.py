from typing import Any

from skills.services import limits
from skills.services.errors import Invalid

TIMED_OUT = "The tool did not answer in time."
TOO_MANY = "The tool was not called: too many earlier calls are still running."
TOO_LARGE = f"The tool's answer is larger than the limit of {limits.TOOL_ANSWER_BYTES // 1024} KB."


class ToolError(Exception):
    """An expected failure. A flow stores `message` and `body`, and the API shows them."""

    def __init__(self, message: str, body: Any = None) -> None:
        super().__init__(message)
        self.body = body


class CallFailed(Exception):
    """A failure in the engine's own words, which are safe to log and to show."""

    def __init__(self, message: str, *, outcome_unknown: bool = False) -> None:
        super().__init__(message)
        self.outcome_unknown = outcome_unknown


def refused_answer(invalid: Invalid) -> CallFailed:
    """The cleaner's reason without its path, whose keys may echo an argument."""
    reason = invalid.problems[0].message
    return CallFailed(f"The tool's answer was refused. {reason}", outcome_unknown=True)

"""The ways a request is refused. The API turns each into problem+json, the admin into a notice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

_NOT_IN_API = Field(exclude=True)


@dataclass(frozen=True)
class Problem:
    """An error or a warning about one place in the input, such as `steps.2.next_step_id`."""

    path: str
    message: str
    # A problem has these only if code tests for it, or if the editor words it differently.
    code: Annotated[SkipJsonSchema[str], _NOT_IN_API] = ""
    params: Annotated[SkipJsonSchema[Mapping[str, Any]], _NOT_IN_API] = field(
        default_factory=dict, compare=False
    )

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Refusal(Exception):
    status: int
    code: str
    retry_after: int | None = None


class Invalid(Refusal):
    status, code = 400, "invalid"

    def __init__(self, problems: Sequence[Problem]) -> None:
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        super().__init__(f"{problems[0]}{more}")
        self.problems = list(problems)

    @classmethod
    def at(cls, path: str, message: str) -> "Invalid":
        return cls([Problem(path, message)])


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class TwoStepRequired(Forbidden):
    code = "two_step_required"


class NotFound(Refusal):
    status, code = 404, "not_found"


class Conflict(Refusal):
    status = 409


class SlugTaken(Conflict):
    code = "slug_taken"


class StaleRevision(Conflict):
    code = "stale_revision"


class MessageIdReused(Conflict):
    code = "message_id_reused"


class ThreadBusy(Conflict):
    code, retry_after = "thread_busy", 1


class ThreadErased(Conflict):
    code = "thread_erased"


class RunInProgress(Conflict):
    code = "run_in_progress"


class ConversationTaken(Conflict):
    code = "conversation_taken"


class ConversationElsewhere(Conflict):
    code = "conversation_elsewhere"


class TestsFailing(Conflict):
    code = "tests_failing"
    __test__ = False  # not one of pytest's


class ApprovalRequired(Conflict):
    code = "approval_required"


class ReviewClosed(Conflict):
    code = "review_closed"


class ToolInUse(Conflict):
    code = "tool_in_use"


class ModelInUse(Conflict):
    code = "model_in_use"


class SkillInUse(Conflict):
    code = "skill_in_use"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class Throttled(Refusal):
    status, code = 429, "throttled"

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(Refusal):
    status, code, retry_after = 503, "unavailable", 1

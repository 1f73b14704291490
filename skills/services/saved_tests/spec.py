"""What a saved test is made of."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Discriminator, Field, Tag

from skills.services import limits
from skills.services.definition.fields import (
    Code,
    Items,
    Language,
    LongText,
    MoveName,
    Name,
    Priority,
    Region,
    Scalar,
    Slug,
    StepId,
    TimeZone,
    ToolName,
)
from skills.services.errors import Invalid
from skills.services.flow.thread import Offer
from skills.services.flow.tool_calls import ToolResult
from skills.services.message import Classification, Data, Message
from skills.services.outcome import Action
from skills.services.validation.cleaning import clean, json_bytes
from skills.services.validation.parsing import Strict, parse
from skills.services.validation.sizes import Limit

THREAD = "test"  # what the path `thread` gives, unless a turn names another
_YEARS = range(1970, 3000)

_Item = TypeVar("_Item")


def _moment(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in _YEARS:
        raise ValueError('This must be a time with its zone, such as "2026-03-01T09:30:00Z".')
    return text


def _named(name: str) -> str:
    if not name.strip():
        raise ValueError("This must not be empty.")
    return name.strip()


OneOrList = Annotated[
    Annotated[_Item, Tag("one")] | Annotated[Items[_Item], Tag("list")],
    Discriminator(lambda value: "list" if isinstance(value, list) else "one"),
]
_Reply = Annotated[str, Limit(limits.REPLY_CHARS)]
_Arguments = Annotated[dict[str, Any], Limit(limits.DATA_KEYS)]


class ExpectedTransfer(Strict):
    """A key that is left out is not checked."""

    code: LongText | None = None
    reason: LongText | None = None
    priority: Priority | None = None
    team: LongText | None = None


class Expectation(Strict):
    """A key that is left out is not checked. A null name, move, offer or transfer means none."""

    action: Action | None = None
    skill: Slug | None = None
    current_step_id: StepId | None = None
    reply_contains: OneOrList[LongText] = []
    reply: Annotated[
        _Reply | None, Field(description="The whole reply, with a blank line between its messages.")
    ] = None
    buttons: Annotated[
        Annotated[list[LongText], Limit(limits.OPTIONS)] | None,
        Field(description="The labels of all its buttons, in order."),
    ] = None
    transfer: ExpectedTransfer | None = None
    tools_called: Annotated[
        Items[ToolName] | None, Field(description="Every call that a flow makes, in order.")
    ] = None
    tool_arguments: Annotated[
        dict[str, OneOrList[_Arguments]],
        Limit(limits.ITEMS),
        Field(description="By tool, a subset of a call's arguments, or a list with one per call."),
    ] = {}
    sources: Annotated[
        Items[LongText],
        Field(description="Articles' titles. Others may be sources too. If it is empty, none may."),
    ] = []
    collected_data: Annotated[Data, Field(description="Other keys may be collected too.")] = {}
    pending_data: Annotated[
        Data, Field(description="Other keys may be pending too. If it is empty, none may be.")
    ] = {}
    move: MoveName | None = None
    offer: Offer | None = None
    clarifying: Annotated[
        Items[Slug] | None, Field(description="The skills that are asked about, in any order.")
    ] = None


class GivenCall(Strict):
    """How one call of a tool ends. With `error`, it fails."""

    tool: ToolName
    result: Any = None
    error: LongText | None = None
    status: int | None = None
    outcome_unknown: Annotated[
        bool, Field(description="It failed in a way that may have taken effect, as in a time-out.")
    ] = False


class FlowStart(Strict):
    skill: Slug
    data: Data = {}


class QuotedAnswer(Strict):
    question: Annotated[str, Field(max_length=limits.NOTE_CHARS)]
    quote: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)]


class ModelDecision(Strict):
    """What a model said that the message meant. It counts only where the rules leave that open."""

    skill: Slug | None = None
    move: MoveName | None = None
    answers: Items[QuotedAnswer] = []
    hand_over: Annotated[
        Annotated[str, Field(max_length=limits.NOTE_CHARS)] | None,
        Field(description="The reason for which it asked for a person."),
    ] = None


class ScriptTurn(Strict):
    text: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)]
    choice: Scalar | None = None
    language: Language | None = None
    region: Region | None = None
    time_zone: TimeZone | None = None
    context: Data = {}
    classification: Classification = {}
    start: Annotated[FlowStart | None, Field(description="Start a flow, as a host can.")] = None
    abandon: Annotated[
        bool, Field(description="End the thread's runs before this turn, as a host can.")
    ] = False
    answered_by: Annotated[
        Literal["engine"] | None,
        Field(description="Reply as on a channel, even if the specialist leaves that to a host."),
    ] = None
    at: Annotated[
        Annotated[Code, AfterValidator(_moment)] | None,
        Field(description="The time of this turn and those after it. By default, the present."),
    ] = None
    thread: Annotated[
        Annotated[str, Field(min_length=1, max_length=limits.THREAD_NAME_CHARS)] | None,
        Field(description=f'What the thread is named from this turn on. By default, "{THREAD}".'),
    ] = None
    tool_results: Annotated[Data, Field(description="By tool, what every call of it gives.")] = {}
    tool_calls: Annotated[
        list[GivenCall],
        Field(
            max_length=limits.STEPS_PER_TURN,
            description="For a tool that fails, or whose answers differ. Each is used once.",
        ),
    ] = []
    model_decision: Annotated[
        ModelDecision | None, Field(description="Without it, the rules alone decide.")
    ] = None
    expect: Expectation = Expectation()

    @property
    def message(self) -> Message:
        return Message(**self.model_dump(include=set(Message.model_fields)))

    @property
    def decision(self) -> dict[str, Any]:
        return self.model_decision.model_dump(exclude_defaults=True) if self.model_decision else {}

    def result_for(self, tool: str, earlier_calls: int) -> ToolResult | None:
        calls = [call for call in self.tool_calls if call.tool == tool]
        if earlier_calls < len(calls):
            call = calls[earlier_calls]
            return ToolResult(
                call.result, call.status, call.error, outcome_unknown=call.outcome_unknown
            )
        return ToolResult(self.tool_results[tool], 200) if tool in self.tool_results else None


class Script(Strict):
    turns: Annotated[list[ScriptTurn], Field(min_length=1, max_length=limits.TEST_TURNS)]

    def written(self) -> dict[str, Any]:
        """With just the keys that were given, because an absent one differs from a null."""
        return self.model_dump(include={"turns"}, exclude_unset=True)


class NamedScript(Script):
    """A saved test."""

    name: Annotated[Name, AfterValidator(_named)]


def read_test(data: object) -> NamedScript:
    data = clean(data)
    if json_bytes(data) > limits.TEST_BYTES:
        raise Invalid.at("turns", f"A test may be at most {limits.TEST_BYTES // 2**20} MB.")
    return parse(NamedScript, data)

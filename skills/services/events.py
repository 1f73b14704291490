"""What happened in a turn, in order. The reply, the stored trace and the transcript read these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, TypeAdapter

from skills.services.brain.calls import Attempt, Purpose
from skills.services.definition import MoveName, Priority
from skills.services.flow.run import EndReason, FollowUpKind
from skills.services.flow.thread import Offer
from skills.services.knowledge import Passage, Source
from skills.services.ranker import Match

Repetition = Literal[
    "empty_message", "old_button", "side_question", "stray_secret",
    "move", "other_values", "half_of_day", "resumed",
]  # fmt: skip
Obstacle = Literal["too_many_visits", "no_options", "unreadable_value", "bad_arguments", "no_flow"]
Doubt = Literal["close", "weak", "negated"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Choice(_Record):
    value: Any
    label: str


class Transfer(_Record):
    code: str
    reason: str
    priority: Priority = "MEDIUM"
    team: str | None = None


class Matched(_Record):
    type: Literal["matched"] = "matched"
    matches: list[Match]
    near_misses: list[Match] = []
    countered: list[str] = []  # slugs of the skills that a counter-example stopped
    negated: list[str] = []  # slugs of those that the message says not to use
    unmet: dict[str, int] = {}  # by slug, the first condition that kept a triggered skill out
    by_meaning: bool = False  # whether examples were consulted


class RuleFired(_Record):
    type: Literal["rule_fired"] = "rule_fired"
    skill: str | None  # None for one of the specialist's own rules
    skill_id: str | None
    rule: int
    hits: list[str]


class RunStarted(_Record):
    type: Literal["run_started"] = "run_started"
    run_id: str
    skill: str
    version: int
    called_by: str | None = None  # a slug


class RunPaused(_Record):
    type: Literal["run_paused"] = "run_paused"
    run_id: str
    skill: str
    because: Literal["call", "digression"]


class RunResumed(_Record):
    type: Literal["run_resumed"] = "run_resumed"
    run_id: str
    skill: str


class StepEntered(_Record):
    type: Literal["step_entered"] = "step_entered"
    step_id: str


class Said(_Record):
    type: Literal["said"] = "said"
    text: str
    choices: list[Choice] = []


class AnswerAccepted(_Record):
    type: Literal["answer_accepted"] = "answer_accepted"
    step_id: str
    key: str
    value: Any
    prefilled_from: str | None = None
    is_sensitive: bool = False
    # Set unless it is the reply to the question, or is prefilled. A skipped one's value is None.
    source: Literal["unasked", "kept", "remembered"] | None = None


class ValueNoted(_Record):
    """The message held the answer to a question that was not open."""

    type: Literal["value_noted"] = "value_noted"
    key: str
    value: Any
    words: str  # as the customer is told
    is_correction: bool = False


class WentBack(_Record):
    """For a correction, the run undid its steps from this one on."""

    type: Literal["went_back"] = "went_back"
    step_id: str
    kept: list[str]  # the keys of the later answers


class CorrectionRefused(_Record):
    type: Literal["correction_refused"] = "correction_refused"
    key: str | None
    because: Literal["too_late", "not_correctable"]


class FollowUpAsked(_Record):
    """The engine asked a question of its own."""

    type: Literal["follow_up_asked"] = "follow_up_asked"
    kind: FollowUpKind


class ValuesConfirmed(_Record):
    """The customer said yes to the engine's own confirmation."""

    type: Literal["values_confirmed"] = "values_confirmed"


class OfferMade(_Record):
    type: Literal["offer_made"] = "offer_made"
    offer: Offer


class OfferAnswered(_Record):
    type: Literal["offer_answered"] = "offer_answered"
    offer: Offer
    is_accepted: bool


class AnswerRejected(_Record):
    type: Literal["answer_rejected"] = "answer_rejected"
    step_id: str
    attempt: int


class AskedAgain(_Record):
    """The question was repeated, and no attempt counted."""

    type: Literal["asked_again"] = "asked_again"
    step_id: str
    because: Repetition


class StepRefused(_Record):
    """The run went to the step's failure step without asking, branching or calling."""

    type: Literal["step_refused"] = "step_refused"
    step_id: str
    because: Obstacle
    detail: str | None = None


class ButtonIgnored(_Record):
    """A button was pressed after its run had ended."""

    type: Literal["button_ignored"] = "button_ignored"


class BranchTaken(_Record):
    type: Literal["branch_taken"] = "branch_taken"
    step_id: str
    branch: int | None  # None for the default


class ToolCalled(_Record):
    type: Literal["tool_called"] = "tool_called"
    step_id: str
    tool: str
    call_id: str
    arguments: dict[str, Any]


class ToolAnswered(_Record):
    type: Literal["tool_answered"] = "tool_answered"
    step_id: str
    tool: str
    error: str | None
    status: int | None
    milliseconds: int
    body: Any
    outcome_unknown: bool = False


class RunEnded(_Record):
    type: Literal["run_ended"] = "run_ended"
    run_id: str
    skill: str
    reason: EndReason
    detail: str | None = None


class HandedOver(_Record):
    type: Literal["handed_over"] = "handed_over"
    transfer: Transfer


class ValuesSet(_Record):
    type: Literal["values_set"] = "values_set"
    step_id: str
    values: dict[str, Any]  # by key


class MoveMade(_Record):
    type: Literal["move_made"] = "move_made"
    move: MoveName


class Clarifying(_Record):
    """The customer was asked which of these skills they mean."""

    type: Literal["clarifying"] = "clarifying"
    skills: list[str]  # slugs, the likeliest first
    because: Doubt


class SkillChosen(_Record):
    """The customer's reply to that."""

    type: Literal["skill_chosen"] = "skill_chosen"
    skill: str | None  # None for "none of these"
    skill_id: str | None
    text: str  # the message that was asked about, masked


class GuidanceGiven(_Record):
    type: Literal["guidance_given"] = "guidance_given"
    rendered: list[str]  # slugs
    over_budget: list[str]


class GuidanceCarried(_Record):
    type: Literal["guidance_carried"] = "guidance_carried"
    skills: list[str]


class Classified(_Record):
    type: Literal["classified"] = "classified"
    found: dict[str, str]  # the keys that the engine added to the host's
    by: Literal["local", "model"]


class ArticlesSearched(_Record):
    type: Literal["articles_searched"] = "articles_searched"
    results: list[Passage]
    near_misses: list[Source] = []


class ModelCalled(_Record):
    type: Literal["model_called"] = "model_called"
    purpose: Purpose
    attempts: list[Attempt]  # a second one is the fallback's
    error: str | None = None  # why there was no answer
    system: str | None = None  # the prompt, unless an earlier call of the turn had the same


class ModelDecided(_Record):
    """What the model said that the message meant. A saved test can hold it."""

    type: Literal["model_decided"] = "model_decided"
    decision: dict[str, Any]


class ModelToolCalled(_Record):
    type: Literal["model_tool_called"] = "model_tool_called"
    tool: str
    call_id: str
    arguments: dict[str, Any]
    error: str | None
    status: int | None
    milliseconds: int
    body: Any


class ModelToolRefused(_Record):
    type: Literal["model_tool_refused"] = "model_tool_refused"
    tool: str
    because: str  # a sentence, which the model is told too


class ModelToolProposed(_Record):
    """The model asked for a tool that is not read-only, so the customer was asked."""

    type: Literal["model_tool_proposed"] = "model_tool_proposed"
    tool: str
    arguments: dict[str, Any]


class ProposalAnswered(_Record):
    type: Literal["proposal_answered"] = "proposal_answered"
    tool: str
    is_accepted: bool


class DraftRefused(_Record):
    type: Literal["draft_refused"] = "draft_refused"
    draft: str
    reasons: list[str]


class Replied(_Record):
    """The engine wrote the reply, which is the next `Said`."""

    type: Literal["replied"] = "replied"
    by: Literal["model", "answer", "article", "phrase", "not_sure"]


class Abstained(_Record):
    type: Literal["abstained"] = "abstained"


class AssemblerOff(_Record):
    type: Literal["assembler_off"] = "assembler_off"


class Degraded(_Record):
    type: Literal["degraded"] = "degraded"
    cause: str


Event = Annotated[
    Matched
    | RuleFired
    | RunStarted
    | RunPaused
    | RunResumed
    | StepEntered
    | Said
    | AnswerAccepted
    | ValueNoted
    | WentBack
    | CorrectionRefused
    | FollowUpAsked
    | ValuesConfirmed
    | OfferMade
    | OfferAnswered
    | AnswerRejected
    | AskedAgain
    | StepRefused
    | ButtonIgnored
    | BranchTaken
    | ToolCalled
    | ToolAnswered
    | RunEnded
    | HandedOver
    | ValuesSet
    | MoveMade
    | Clarifying
    | SkillChosen
    | GuidanceGiven
    | GuidanceCarried
    | Classified
    | ArticlesSearched
    | ModelCalled
    | ModelDecided
    | ModelToolCalled
    | ModelToolRefused
    | ModelToolProposed
    | ProposalAnswered
    | DraftRefused
    | Replied
    | Abstained
    | AssemblerOff
    | Degraded,
    Discriminator("type"),
]
TRACE = TypeAdapter(list[Event])

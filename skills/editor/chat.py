"""A test chat. The page holds it as an encrypted token, and nothing of it is stored."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from uuid import UUID, uuid4

from pydantic import TypeAdapter, ValidationError

from skills.editor.chat_thread import as_edited, without_definitions
from skills.encryption import WrongSecretKey, seal, unseal
from skills.models import Skill
from skills.services import events, limits, turn
from skills.services.brain.calls import HistoryMessage, ModelCall, ModelResult
from skills.services.brain.history import bounded
from skills.services.catalog import Catalog
from skills.services.errors import Invalid, TooLarge
from skills.services.flow import waits
from skills.services.flow.run import Run
from skills.services.flow.run_events import run_ids
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.saved_tests.playing import ObservedTurn
from skills.services.saved_tests.recording import RecordedTurn
from skills.services.saved_tests.spec import THREAD
from skills.services.text.masking import MASK
from skills.services.validation.digests import digest

AskModel = Callable[[ModelCall, list[HistoryMessage]], ModelResult]


@dataclass(frozen=True)
class TurnInput:
    """All that goes into a turn. Played on the same catalog and thread, it ends the same way."""

    message: Message
    now: datetime
    starts_flow: bool = False  # in place of a message, as a host can
    results: tuple[tuple[str, ToolResult], ...] = ()  # each with its tool's name, in order
    # By the digest of each call, so that a replay asks the model only what it has not asked yet.
    model_results: dict[str, ModelResult] = field(default_factory=dict)
    turn_id: UUID = field(default_factory=uuid4)

    def answering(self, call: ToolCall, result: ToolResult) -> "TurnInput":
        return replace(self, results=(*self.results, (call.name, result)))


@dataclass(frozen=True)
class Pause:
    """A turn that waits for a tool's result."""

    turn_input: TurnInput
    call: ToolCall


@dataclass(frozen=True)
class TestChat:
    __test__ = False  # not one of pytest's

    skill_id: UUID  # which ties it to one specialist and organization too
    turns: tuple[RecordedTurn, ...] = ()
    thread: ThreadState = field(default_factory=lambda: ThreadState(name=THREAD))  # after them
    awaits_secret: bool = False
    path: tuple[str, ...] = ()  # of the skill's latest run
    history: tuple[HistoryMessage, ...] = ()  # what a model is given of them
    pause: Pause | None = None

    @classmethod
    def unsealed(cls, token: str, skill: Skill) -> "TestChat":
        if not token:
            return cls(skill.id)
        try:
            test_chat = _TEST_CHAT.validate_python(unseal(token))
        except (WrongSecretKey, ValidationError, ValueError):
            test_chat = None
        if test_chat is None or test_chat.skill_id != skill.id:
            raise Invalid.at("", "This test chat cannot be continued. Restart it.")
        return test_chat

    def sealed(self) -> str:
        token = seal(_TEST_CHAT.dump_python(self, mode="json"))
        if len(token) > limits.REQUEST_BYTES:
            raise TooLarge("This test chat has grown past its limit of 2 MB. Restart it.")
        return token


_TEST_CHAT = TypeAdapter(TestChat)


@dataclass(frozen=True)
class ChatProgress:
    """A turn, as far as it got."""

    test_chat: TestChat  # afterwards
    turn_input: TurnInput
    outcome: Outcome
    path: tuple[str, ...]
    lost_its_step: bool  # a step that a run waited at has been edited away


def play(
    test_chat: TestChat, turn_input: TurnInput, catalog: Catalog, skill: Skill, ask_model: AskModel
) -> ChatProgress:
    """Play a turn until it ends, or calls a tool for which the input has no result."""
    thread = as_edited(test_chat.thread, catalog, skill)
    lost_its_step = thread is None
    if thread is None:
        memory = replace(test_chat.thread.memory.lasting, awaits_secret=test_chat.awaits_secret)
        thread = replace(test_chat.thread, run=None, paused=(), memory=memory)
    given = catalog, thread, turn_input.message, turn_input.now, turn_input.turn_id
    if turn_input.starts_flow:
        outcome = turn.start(*given, slug=skill.slug, data={}, replace_run=True)
    else:
        outcome = turn.decide(*given)
    outcome, turn_input = _with_results(outcome, turn_input, list(test_chat.history), ask_model)

    path = _path(test_chat, outcome)
    if isinstance(outcome.wait, ToolCall):
        after = replace(test_chat, pause=Pause(turn_input, outcome.wait))
    else:
        recorded = _recorded(turn_input, outcome, catalog, skill)
        turns, state = (*test_chat.turns, recorded), outcome.state
        thread, history = without_definitions(state), _history(test_chat, outcome)
        after = TestChat(skill.id, turns, thread, state.awaits_secret, path, history)
    return ChatProgress(after, turn_input, outcome, path, lost_its_step)


def _with_results(
    outcome: Outcome, given: TurnInput, history: list[HistoryMessage], ask_model: AskModel
) -> tuple[Outcome, TurnInput]:
    """The turn as far as it gets, and its input with just the results that it took."""
    left, taken = list(given.results), replace(given, results=(), model_results={})
    result: ModelResult | ToolResult
    while call := outcome.wait:
        if isinstance(call, ModelCall):
            key = digest(asdict(call))
            result = given.model_results.get(key) or ask_model(call, history)
            taken = replace(taken, model_results=taken.model_results | {key: result})
        elif left and left[0][0] == call.name:  # unless the draft has changed since it was given
            _, result = left.pop(0)
            taken = taken.answering(call, result)
        else:
            break
        outcome = waits.take_result(outcome, result)
    return outcome, taken


def _history(test_chat: TestChat, outcome: Outcome) -> tuple[HistoryMessage, ...]:
    reply = "\n\n".join(said.text for said in outcome.all(events.Said))
    latest = HistoryMessage("customer", outcome.shown_text), HistoryMessage("assistant", reply)
    spoken = [*test_chat.history, *(message for message in latest if message.text.strip())]
    return tuple(bounded(reversed(spoken), outcome.state, limits.HISTORY_MESSAGES))


def _recorded(given: TurnInput, outcome: Outcome, catalog: Catalog, skill: Skill) -> RecordedTurn:
    """The turn as a saved test would hold it."""
    kept = {"text": outcome.shown_text, **outcome.shown_details}
    sent = given.message.model_dump(exclude={"layers", "in_reply_to"})
    for classified in outcome.all(events.Classified):
        sent["classification"] |= classified.found
    if any(sent[name] != value for name, value in kept.items()):
        sent = {"text": MASK}
    elif given.starts_flow:
        sent["start"] = {"skill": skill.slug}
    return RecordedTurn(sent, given.now, outcome.events, ObservedTurn.of(outcome, catalog))


def _path(test_chat: TestChat, outcome: Outcome) -> tuple[str, ...]:
    """The steps that the skill's latest run has entered, while that run is part of the turn."""
    if (run := latest_run_of(str(test_chat.skill_id), outcome)) is None:
        return ()
    owners = run_ids(outcome.events, outcome.run.id if outcome.run else "")
    entered = (
        event.step_id
        for event, run_id in zip(outcome.events, owners, strict=True)
        if isinstance(event, events.StepEntered) and run_id == run.id
    )
    is_new = any(started.run_id == run.id for started in outcome.all(events.RunStarted))
    return (*(() if is_new else test_chat.path), *entered)


def latest_run_of(skill_id: str, outcome: Outcome) -> Run | None:
    runs = reversed((*outcome.paused, *outcome.runs))
    return next((run for run in runs if run.skill.id == skill_id), None)

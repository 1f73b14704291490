"""A turn, decided or waiting for the outside world."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from skills.services import events, limits
from skills.services.assembler import Guidance
from skills.services.brain.advice import Advice, Undecided
from skills.services.brain.calls import ModelCall
from skills.services.brain.writing import Writing
from skills.services.definition import MoveName
from skills.services.events import Event, Transfer
from skills.services.flow.phrases import PhraseName
from skills.services.flow.run import Run
from skills.services.flow.thread import Memory, Offer, ThreadState
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.flow.turn_secrets import secrets_after_turn
from skills.services.knowledge import Passage
from skills.services.moves import Move
from skills.services.ranker import Match

Action = Literal["ask", "end", "transfer", "generate", "reply"]
Wait = ToolCall | ModelCall  # the union of all that a turn can wait for, with or without a run
E = TypeVar("E")


@dataclass(frozen=True)
class Outcome:
    turn_context: TurnContext
    events: list[Event] = field(default_factory=list)
    runs: tuple[Run, ...] = ()  # those that the turn touched, in order
    wait: Wait | None = None  # if set, the caller performs it and continues through `waits`
    guidance: Guidance | None = None
    earlier: Memory = field(default_factory=Memory)  # as the last turn left it
    memory: Memory = field(default_factory=Memory)  # as this one leaves it, secrets aside
    paused: tuple[Run, ...] = ()  # all of the thread's, from the bottom of the stack up
    writing: Writing | None = None  # while a model writes the reply
    advice: Advice = field(default_factory=Advice)
    undecided: "Undecided[Outcome] | None" = None  # while a model is asked for advice

    @classmethod
    def begin(cls, turn_context: TurnContext, state: ThreadState) -> "Outcome":
        memory = state.memory
        return cls(turn_context, earlier=memory, memory=memory.lasting, paused=state.paused)

    @property
    def state(self) -> ThreadState:
        """The thread after this turn. A run in progress that it did not touch is not in it."""
        if self.undecided:
            return self.undecided.state
        turn_context = self.turn_context
        memory = secrets_after_turn(self.memory, turn_context, self.runs, self.events)
        return ThreadState(
            turn_context.language, self.open_run, memory, self.paused, turn_context.thread
        )

    @property
    def run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    @property
    def open_run(self) -> Run | None:
        return self.run if self.run and self.run.status == "in_progress" else None

    @property
    def action(self) -> Action:
        if self.transfer:
            return "transfer"
        has_replied = bool(self.all(events.Replied))
        if self.guidance and not has_replied:
            return "generate"
        if self.open_run or self.clarifying or self.offer == "person" or self.memory.proposal:
            return "ask"
        return "reply" if has_replied else "end"

    @property
    def passages(self) -> list[Passage]:
        """Those that are good enough to answer from."""
        return next((each.results for each in reversed(self.all(events.ArticlesSearched))), [])

    @property
    def can_call_model(self) -> bool:
        """Not with a message that may be a secret, nor again once it has failed."""
        turn_context = self.turn_context
        is_secret = turn_context.is_private or turn_context.secrets.strays
        has_failed = any(called.error for called in self.all(events.ModelCalled))
        return turn_context.settings.model is not None and not (is_secret or has_failed)

    @property
    def move(self) -> MoveName | None:
        return next((made.move for made in self.all(events.MoveMade)), None)

    @property
    def offer(self) -> Offer | None:
        return self.memory.offer

    @property
    def clarifying(self) -> list[str]:
        return self.memory.clarifying

    @property
    def question_id(self) -> str | None:
        return self.memory.question_id or (self.open_run.question_id if self.open_run else None)

    @property
    def leading_skill_id(self) -> str | None:
        """The best guidance rendered, or else the flow that ran, or the skill whose rule fired."""
        if self.guidance:
            return next((ref.partition(":")[0] for ref in self.guidance.source_refs), None)
        if (run := self.run) and not run.has_lapsed:
            return run.skill.id
        return next((fired.skill_id for fired in self.all(events.RuleFired)), None)

    @property
    def transfer(self) -> Transfer | None:
        return next((event.transfer for event in self.all(events.HandedOver)), None)

    @property
    def matches(self) -> list[Match]:
        return next((event.matches for event in self.all(events.Matched)), [])

    @property
    def near_misses(self) -> list[Match]:
        return next((event.near_misses for event in self.all(events.Matched)), [])

    @property
    def degraded(self) -> bool:
        return bool(self.all(events.Degraded))

    @property
    def tool_seconds_left(self) -> float:
        spent = sum(each.milliseconds for each in self.all(events.ToolAnswered))
        spent += sum(each.milliseconds for each in self.all(events.ModelToolCalled))
        return limits.TURN_TOOL_SECONDS - spent / 1000

    @property
    def shown_text(self) -> str:
        """The customer's message, as it may be kept."""
        return self.turn_context.shown_text(self.run)

    @property
    def classification(self) -> dict[str, Any]:
        """As it was used, and may be kept."""
        shown: dict[str, Any] = self.shown_details.get("classification", {})
        return shown

    @cached_property
    def shown_details(self) -> dict[str, Any]:
        """What came with the message, as it may be kept."""
        turn_context, run = self.turn_context, self.run
        message = turn_context.message
        details = message.model_dump(include={"language", "region", "time_zone"}, exclude_none=True)
        if turn_context.is_private:
            return details  # the host may have put what was typed into the rest, in any form
        in_run = run.shown_context if run and not run.has_lapsed else {}
        others = {key: item for key, item in message.context.items() if key not in in_run}
        context = {key: in_run[key] for key in message.context if key in in_run}
        details |= {
            "choice": turn_context.mask(message.choice, run),
            "classification": turn_context.mask(message.classification, run),
            "context": context | turn_context.mask(others, run),
        }
        return {name: value for name, value in details.items() if value not in (None, {})}

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if type(event) is kind]

    def with_events(self, *happened: Event) -> "Outcome":
        return replace(self, events=[*self.events, *happened])

    def with_run(self, run: Run) -> "Outcome":
        """With this as the run that was touched last, and in its place on the stack."""
        runs = (*(other for other in self.runs if other.id != run.id), run)
        stack = {other.id: other for other in self.paused} | {run.id: run}
        return replace(self, runs=runs, paused=tuple(r for r in stack.values() if r.is_paused))

    def with_move(self, move: Move | None) -> "Outcome":
        return self.with_events(events.MoveMade(move=move.name)) if move else self

    def saying(self, phrase: PhraseName) -> "Outcome":
        return self.with_events(events.Said(text=self.turn_context.phrase(phrase)))

    def remembering(self, **changes: Any) -> "Outcome":
        return replace(self, memory=replace(self.memory, **changes))

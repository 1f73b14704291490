"""A turn, decided or waiting for a tool."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, TypeVar

from skills.services import events, limits, state_machine
from skills.services.answers import whole_matches
from skills.services.assembler import Guidance
from skills.services.copying import replace
from skills.services.events import Event, Transfer
from skills.services.masking import MASK, mask
from skills.services.moment import Moment
from skills.services.ranker import Match
from skills.services.run import Run
from skills.services.text import fold_digits
from skills.services.thread import Memory, ThreadState
from skills.services.tool_calls import ToolCall

Action = Literal["ask", "end", "transfer", "generate"]
E = TypeVar("E")

_SECRET_TURNS = 3


@dataclass(frozen=True)
class Outcome:
    moment: Moment
    events: list[Event] = field(default_factory=list)
    runs: tuple[Run, ...] = ()  # those that the turn touched, in order
    call: ToolCall | None = None  # if set, the caller performs it and resumes the turn
    guidance: Guidance | None = None
    earlier: Memory = field(default_factory=Memory)  # as the last turn left it
    memory: Memory = field(default_factory=Memory)

    @property
    def state(self) -> ThreadState:
        """The thread after this turn. A run that the turn did not touch is not in it."""
        turns = _SECRET_TURNS if self._own_secret_patterns else self.earlier.secret_turns - 1
        patterns = self._own_secret_patterns or self.earlier.secret_patterns
        memory = self.memory
        if turns > 0:
            memory = replace(memory, secret_patterns=patterns, secret_turns=turns)
        return ThreadState(self.moment.language, self.open_run, memory)

    @property
    def run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    @property
    def open_run(self) -> Run | None:
        return self.run if self.run and self.run.end_reason is None else None

    @property
    def action(self) -> Action:
        if self.transfer:
            return "transfer"
        if self.guidance:
            return "generate"
        return "ask" if self.open_run else "end"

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
        spent = sum(answered.milliseconds for answered in self.all(events.ToolAnswered))
        return limits.TURN_TOOL_SECONDS - spent / 1000

    @property
    def shown_text(self) -> str:
        """The customer's message, as it may be kept."""
        return MASK if self.moment.is_private else str(self.hidden_in(self.moment.message.text))

    def hidden_in(self, value: Any) -> Any:
        secrets = [secret for run in self.runs for secret in run.secrets]
        for pattern in (*self._own_secret_patterns, *self.earlier.secret_patterns):
            secrets += islice(whole_matches(pattern, fold_digits(self.moment.message.text)), 20)
        return mask(value, secrets)

    @property
    def _own_secret_patterns(self) -> list[str]:
        return [
            step.input_validation.regex
            for run in self.runs
            for step in run.skill.definition.sensitive_steps
            if step.id in run.visits and step.input_validation.regex
        ]

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if type(event) is kind]

    def noting(self, *happened: Event) -> "Outcome":
        return replace(self, events=[*self.events, *happened])

    def advancing(self, run: Run, given: state_machine.Input) -> "Outcome":
        progress = state_machine.advance(run, given, self.moment, self.events)
        # A run that was left for this one has been given the same context.
        others = [other.hiding(*progress.run.secrets) for other in self.runs if other.id != run.id]
        return replace(
            self, events=progress.events, runs=(*others, progress.run), call=progress.call
        )

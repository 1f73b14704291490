"""Plays a script on a new thread, with the tool results that it gives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import UUID, uuid5

from skills.services import events, turn
from skills.services.brain.calls import ModelCall
from skills.services.brain.plain import Author
from skills.services.brain.recorded import recorded_result
from skills.services.catalog import Catalog
from skills.services.definition import MoveName
from skills.services.errors import Refusal
from skills.services.flow import waits
from skills.services.flow.thread import Offer, ThreadState
from skills.services.flow.tool_calls import ToolCall
from skills.services.outcome import Action, Outcome
from skills.services.saved_tests.spec import THREAD, Script, ScriptTurn

_IDS = UUID(int=0)  # a test's ids never leave it, so they need not be random


@dataclass(frozen=True)
class ObservedTurn:
    """What a turn came to, as far as a test can tell."""

    action: Action
    skill: str | None
    current_step_id: str | None
    said: list[str]
    collected_data: dict[str, Any]
    pending_data: dict[str, Any] = field(default_factory=dict)
    move: MoveName | None = None
    offer: Offer | None = None
    clarifying: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # titles, the best first
    replied_by: Author | None = None  # if the engine wrote a reply
    buttons: list[str] = field(default_factory=list)  # labels
    transfer: events.Transfer | None = None
    calls: list[events.ToolCalled] = field(default_factory=list)

    @property
    def reply(self) -> str:
        return "\n\n".join(self.said)

    @property
    def tools_called(self) -> list[str]:
        return [call.tool for call in self.calls]

    def arguments_of(self, tool: str) -> list[dict[str, Any]]:
        return [call.arguments for call in self.calls if call.tool == tool]

    @classmethod
    def of(cls, outcome: Outcome, catalog: Catalog) -> "ObservedTurn":
        run, skill = outcome.run, catalog.skills.get(outcome.leading_skill_id or "")
        return cls(
            outcome.action,
            skill.slug if skill else None,
            run.step_id if run else None,
            [each.text for each in outcome.all(events.Said)],
            run.shown_data if run else {},
            run.pending_data if run else {},
            outcome.move,
            outcome.offer,
            outcome.clarifying,
            [source.title for source in outcome.guidance.sources] if outcome.guidance else [],
            author_in(outcome.events),
            [choice.label for each in outcome.all(events.Said) for choice in each.choices],
            outcome.transfer,
            outcome.all(events.ToolCalled),
        )

    def as_expectation(self) -> dict[str, Any]:
        arguments = {tool: self.arguments_of(tool) for tool in self.tools_called}
        expected: dict[str, Any] = {"action": self.action, "skill": self.skill}
        optional = {
            "current_step_id": self.current_step_id if self.action == "ask" else None,
            "transfer": self.transfer.model_dump() if self.transfer else None,
            "tools_called": self.tools_called,
            "tool_arguments": {
                tool: calls[0] if len(calls) == 1 else calls for tool, calls in arguments.items()
            },
            "sources": self.sources[:1],
            "collected_data": self.collected_data,
            "pending_data": self.pending_data,
            "move": self.move,
            "offer": self.offer,
            "clarifying": self.clarifying,
        }
        return expected | self._words() | {key: value for key, value in optional.items() if value}

    def _words(self) -> dict[str, Any]:
        if self.replied_by == "model":  # it never writes the same twice
            return {}
        if self.action == "generate":  # the engine may come to add the answer that the host wrote
            return {"reply_contains": self.said} if self.said else {}
        has_buttons_checked = self.buttons or self.action == "ask"
        return {"reply": self.reply} | ({"buttons": self.buttons} if has_buttons_checked else {})


def author_in(happened: list[events.Event]) -> Author | None:
    return next((each.by for each in happened if isinstance(each, events.Replied)), None)


class PlaybackError(Exception):
    """A turn cannot be played to its end."""

    def __init__(self, number: int, expected: str, got: str) -> None:
        super().__init__(f"Turn {number}: expected {expected}, but got {got}.")
        self.number, self.expected, self.got = number, expected, got


def play(script: Script, catalog: Catalog, now: datetime) -> Iterator[ObservedTurn]:
    return (ObservedTurn.of(outcome, catalog) for outcome in outcomes_of(script, catalog, now))


def outcomes_of(script: Script, catalog: Catalog, now: datetime) -> Iterator[Outcome]:
    state = ThreadState(name=THREAD)
    for number, given in enumerate(script.turns, 1):
        now = datetime.fromisoformat(given.at) if given.at else now
        state = replace(state, name=given.thread or state.name)
        if given.abandon:
            _, state = turn.end_runs(catalog, state, now, only_if_lapsed=False)
        try:
            outcome = _with_results(_begin(given, catalog, state, now, number), given)
        except Refusal as refusal:
            raise PlaybackError(
                number, "an answer", f"a refusal: {str(refusal).rstrip('.')}"
            ) from None
        if isinstance(call := outcome.wait, ToolCall):
            got = f"a call to “{call.name}”, for which this turn has no result"
            raise PlaybackError(number, "only calls to tools whose results the test gives", got)
        state = outcome.state
        yield outcome


def _begin(
    given: ScriptTurn, catalog: Catalog, state: ThreadState, now: datetime, number: int
) -> Outcome:
    catalog = catalog.without_host if given.answered_by else catalog
    scene = catalog, state, given.message, now, uuid5(_IDS, str(number))
    if start := given.start:
        return turn.start(*scene, slug=start.skill, data=start.data, replace_run=True)
    return turn.decide(*scene)


def _with_results(outcome: Outcome, given: ScriptTurn) -> Outcome:
    made: Counter[str] = Counter()
    while call := outcome.wait:
        if isinstance(call, ModelCall):
            outcome = waits.take_result(outcome, recorded_result(call, given.decision))
        elif result := given.result_for(call.name, made[call.name]):
            made[call.name] += 1
            outcome = waits.take_result(outcome, result)
        else:
            break
    return outcome

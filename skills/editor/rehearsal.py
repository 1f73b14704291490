"""A test chat. The page holds it as an encrypted token, and nothing of it is stored."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from pydantic import TypeAdapter, ValidationError

from skills.catalog import pinned_version
from skills.encryption import WrongSecretKey, seal, unseal
from skills.models import Skill
from skills.services import events, limits, turn
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import Definition
from skills.services.errors import Invalid, TooLarge
from skills.services.message import Message
from skills.services.outcome import Action, Outcome
from skills.services.saved_tests.playing import Seen
from skills.services.thread import ThreadState
from skills.services.tool_calls import ToolCall, ToolResult


@dataclass(frozen=True)
class Cue:
    """All that goes into a turn. Played on the same catalog and thread, it ends the same way."""

    message: Message
    now: datetime
    starts_flow: bool = False  # in place of a message, as a host can
    results: tuple[tuple[str, ToolResult], ...] = ()  # each with its tool's name, in order
    turn_id: UUID = field(default_factory=uuid4)

    def answering(self, call: ToolCall, result: ToolResult) -> "Cue":
        return replace(self, results=(*self.results, (call.name, result)))


@dataclass(frozen=True)
class PlayedTurn:
    cue: Cue  # not masked, unlike what follows
    shown_text: str
    action: Action
    events: list[events.Event]
    data: dict[str, Any]
    seen: Seen
    has_secret: bool  # in its cue's message


@dataclass(frozen=True)
class Pause:
    """A turn that waits for a tool's result."""

    cue: Cue
    call: ToolCall


@dataclass(frozen=True)
class Rehearsal:
    skill_id: UUID  # which ties it to one specialist and organization too
    turns: tuple[PlayedTurn, ...] = ()
    thread: ThreadState = field(default_factory=ThreadState)  # after the last of them
    awaits_secret: bool = False
    path: tuple[str, ...] = ()  # of the skill's latest run
    pause: Pause | None = None

    @classmethod
    def unsealed(cls, token: str, skill: Skill) -> "Rehearsal":
        if not token:
            return cls(skill.id)
        try:
            rehearsal = _REHEARSAL.validate_python(unseal(token))
        except (WrongSecretKey, ValidationError, ValueError):
            rehearsal = None
        if rehearsal is None or rehearsal.skill_id != skill.id:
            raise Invalid.at("", "This test chat cannot be continued. Restart it.")
        return rehearsal

    def sealed(self) -> str:
        token = seal(_REHEARSAL.dump_python(self, mode="json"))
        if len(token) > limits.REQUEST_BYTES:
            raise TooLarge("This test chat has grown past its limit of 2 MB. Restart it.")
        return token


_REHEARSAL = TypeAdapter(Rehearsal)


@dataclass(frozen=True)
class Scene:
    """A turn, as far as it got."""

    rehearsal: Rehearsal  # afterwards
    cue: Cue
    outcome: Outcome
    path: tuple[str, ...]
    lost_its_step: bool  # the question that the run waited at has been edited away


def play(rehearsal: Rehearsal, cue: Cue, catalog: Catalog, skill: Skill) -> Scene:
    """Play a turn until it ends, or calls a tool for which the cue has no result."""
    thread = _thread_now(rehearsal, catalog, skill)
    lost_its_step = rehearsal.thread.run is not None and thread.run is None
    given = catalog, thread, cue.message, cue.now, cue.turn_id
    if cue.starts_flow:
        outcome = turn.start(*given, slug=skill.slug, data={}, replace_run=True)
    else:
        outcome = turn.decide(*given)
    results, cue = cue.results, replace(cue, results=())
    for tool, result in results:
        if outcome.call is None or outcome.call.name != tool:
            break  # the draft has changed since this result was given
        cue, outcome = cue.answering(outcome.call, result), turn.take_result(outcome, result)

    path = _path(rehearsal, outcome)
    if outcome.call:
        after = replace(rehearsal, pause=Pause(cue, outcome.call))
    else:
        data = outcome.run.shown_data if outcome.run else {}
        kept = {"text": outcome.shown_text, **outcome.shown_details}
        has_secret = any(getattr(cue.message, name) != value for name, value in kept.items())
        shown = outcome.shown_text, outcome.action, outcome.events, data
        played = PlayedTurn(cue, *shown, Seen.of(outcome, catalog), has_secret)
        turns, state = (*rehearsal.turns, played), outcome.state
        after = Rehearsal(skill.id, turns, _without_definition(state), state.awaits_secret, path)
    return Scene(after, cue, outcome, path, lost_its_step)


def _without_definition(thread: ThreadState) -> ThreadState:
    if thread.run is None:
        return thread
    of = thread.run.skill
    reference = SkillVersion(of.id, of.slug, of.version, of.version_id, Definition(name=of.slug))
    return replace(thread, run=replace(thread.run, skill=reference))


def _thread_now(rehearsal: Rehearsal, catalog: Catalog, skill: Skill) -> ThreadState:
    """A run of the draft follows its edits. Any other stays on its version, as for customers."""
    thread = rehearsal.thread
    if (run := thread.run) is None:
        return thread
    if run.skill.id == str(skill.id):
        run = replace(run, skill=catalog.skills[run.skill.id])
    else:
        ids = skill.organization_id, UUID(run.skill.id), UUID(run.skill.version_id)
        run = replace(run, skill=pinned_version(catalog, *ids))
    if run.question is None:
        memory = replace(thread.memory, awaits_secret=rehearsal.awaits_secret)
        return ThreadState(thread.language, None, memory)
    return replace(thread, run=run)


def _path(rehearsal: Rehearsal, outcome: Outcome) -> tuple[str, ...]:
    if outcome.run is None or outcome.run.skill.id != str(rehearsal.skill_id):
        return ()
    earlier = () if outcome.all(events.RunStarted) else rehearsal.path
    return (*earlier, *(event.step_id for event in outcome.all(events.StepEntered)))

"""The steps and exits of a flow that saved tests go through."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from skills.services import events
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import CallStep
from skills.services.flow.exits import exits_of, exits_taken
from skills.services.flow.run_events import run_ids
from skills.services.outcome import Outcome
from skills.services.saved_tests.judging import differences, failures_of
from skills.services.saved_tests.playing import ObservedTurn, PlaybackError, outcomes_of
from skills.services.saved_tests.spec import Script, ScriptTurn


@dataclass
class Coverage:
    flow: SkillVersion
    tests: int = 0  # that enter it
    steps: set[str] = field(default_factory=set)
    exits: set[tuple[str, str]] = field(default_factory=set)  # a step's id, and the exit's field

    @property
    def untested_steps(self) -> list[str]:
        return [step.id for step in self.flow.definition.steps if step.id not in self.steps]

    @property
    def untested_exits(self) -> list[tuple[str, str | None]]:
        """Each as the ids of the steps that it joins. None stands for the end of the flow."""
        return [
            (step.id, target)
            for step in self.flow.definition.steps
            for name, target in exits_of(step).items()
            if (step.id, name) not in self.exits
        ]

    def add(self, runs: list[list[events.Event]]) -> None:
        self.tests += 1
        for run in runs:
            self.steps.update(e.step_id for e in run if isinstance(e, events.StepEntered))
            self.exits.update((e.step.id, e.field) for e in exits_taken(self.flow.definition, run))


def coverage_of(
    flow: SkillVersion, scripts: Iterable[Script], catalog: Catalog, live: Catalog, now: datetime
) -> Coverage:
    """`catalog` holds the flow. A test that fails there and on `live` guards nothing."""
    coverage, ways_in = Coverage(flow), _linked_by_calls(flow.slug, catalog)
    for script in scripts:
        if not any(_may_enter(turn, ways_in) for turn in script.turns):
            continue
        outcomes: list[Outcome] = []
        with suppress(PlaybackError):  # it has still come this far
            for outcome in outcomes_of(script, catalog, now):
                outcomes.append(outcome)
        runs = _events_by_run(outcomes, flow)
        if runs and (_passes(script, outcomes, catalog) or not failures_of(script, live, now)):
            coverage.add(runs)
    return coverage


def _linked_by_calls(slug: str, catalog: Catalog) -> set[str]:
    """A turn that goes through a flow may end in one that it calls, or in its caller."""
    calls = [
        {skill.slug, step.skill}
        for skill in catalog.skills.values()
        for step in skill.definition.steps
        if isinstance(step, CallStep)
    ]
    slugs = {slug}
    while linked := {each for call in calls if call & slugs for each in call} - slugs:
        slugs |= linked
    return slugs


def _may_enter(turn: ScriptTurn, slugs: set[str]) -> bool:
    """Most tests say that they are about another skill, and need not be played."""
    return "skill" not in turn.expect.model_fields_set or turn.expect.skill in slugs


def _events_by_run(outcomes: list[Outcome], flow: SkillVersion) -> list[list[events.Event]]:
    runs = defaultdict(list)
    for outcome in outcomes:
        ours = {run.id for run in outcome.runs if run.skill.id == flow.id}
        owners = run_ids(outcome.events, outcome.run.id if outcome.run else "")
        for event, run_id in zip(outcome.events, owners, strict=True):
            if run_id in ours:
                runs[run_id].append(event)
    return list(runs.values())


def _passes(script: Script, outcomes: list[Outcome], catalog: Catalog) -> bool:
    return len(outcomes) == len(script.turns) and not any(
        any(differences(given.expect, ObservedTurn.of(outcome, catalog)))
        for given, outcome in zip(script.turns, outcomes, strict=True)
    )

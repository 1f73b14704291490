"""A thread's runs: the one in progress, its callers, and those that a digression has paused.

A run and its callers make a chain, which pauses, resumes and ends as one.
"""

from collections.abc import Sequence
from dataclasses import replace

from skills.services import events, limits, state_machine
from skills.services.errors import TooLarge
from skills.services.flow.active_run import ending_of
from skills.services.flow.inputs import Input, Returned, Start
from skills.services.flow.run import EndReason, Run
from skills.services.flow.turn_context import TurnContext
from skills.services.outcome import Outcome


def chains(runs: Sequence[Run]) -> list[list[Run]]:
    """From the bottom of the stack up, each with its first caller first."""
    found: list[list[Run]] = []
    for run in runs:
        if found and run.caller_id == found[-1][-1].id:
            found[-1].append(run)
        else:
            found.append([run])
    return found


def chain_of(outcome: Outcome, run: Run) -> list[Run]:
    """`run` is the one in progress."""
    return chains([*outcome.paused, run])[-1]


def advance(outcome: Outcome, run: Run, given: Input) -> Outcome:
    """Move the run on, through any flows that it calls or returns to."""
    while True:
        progress = state_machine.advance(run, given, outcome.turn_context, outcome.events)
        run = progress.run
        outcome = replace(outcome, events=progress.events, wait=progress.call)
        outcome = _without_secrets_of(run, outcome).with_run(run)
        if progress.callee:
            outcome, run, given = with_room(outcome), progress.callee, Start(run.skill.slug)
            continue
        callers = chain_of(outcome, run)[:-1] if run.end_reason else []
        if not (callers and run.end_reason):
            return outcome
        if not run.returns_to_caller:
            return ending(outcome, callers, run.end_reason, run.failed_reason).with_run(run)
        caller = replace(callers[-1], is_paused=False, last_active=outcome.turn_context.now)
        outcome = outcome.with_events(events.RunResumed(run_id=caller.id, skill=caller.skill.slug))
        run, given = caller, Returned(run)


def ending(
    outcome: Outcome, runs: Sequence[Run], reason: EndReason, detail: str | None = None
) -> Outcome:
    """End runs without a word to the customer."""
    for run in reversed(runs):
        ended = run.ended(reason, detail)
        outcome = outcome.with_run(ended).with_events(ending_of(ended))
    return outcome


def pausing(outcome: Outcome, run: Run) -> Outcome:
    paused = events.RunPaused(run_id=run.id, skill=run.skill.slug, because="digression")
    return outcome.with_run(replace(run, is_paused=True, detours=0)).with_events(paused)


def resuming(outcome: Outcome, chain: Sequence[Run]) -> tuple[Outcome, Run]:
    """Bring a paused chain to the top. Its last run is then in progress."""
    ids = {run.id for run in chain}
    below = [run for run in outcome.paused if run.id not in ids]
    run = awake(replace(chain[-1], is_paused=False), outcome.turn_context)
    outcome = replace(outcome, paused=(*below, *chain[:-1]))
    return outcome.with_events(events.RunResumed(run_id=run.id, skill=run.skill.slug)), run


def with_room(outcome: Outcome) -> Outcome:
    """Make room for one more run, by giving up what was left longest ago."""
    while len(outcome.paused) >= limits.RUNS_PER_THREAD:
        outcome = ending(outcome, chains(outcome.paused)[0], "switched")
    return outcome


def awake(run: Run, turn_context: TurnContext) -> Run:
    """The run as it takes part in this turn, with the message's context."""
    sent = turn_context.message.context
    has_grown = bool(sent) or run.step_id is None
    if has_grown and replace(run, context=run.context | sent).is_too_large:
        raise TooLarge("A run's data and context may together take at most 1 MB.")
    return turn_context.with_context(run)


def _without_secrets_of(run: Run, outcome: Outcome) -> Outcome:
    """Other runs took the message's context before this one could tell what in it is secret."""

    def masked(other: Run) -> Run:
        new = {key: other.shown_context[key] for key in other.new_context}
        shown = other.shown_context | outcome.turn_context.mask_each(new, run)
        return other.but(shown_context=shown) if new else other

    if not run.secrets:
        return outcome
    runs, paused = (tuple(map(masked, each)) for each in (outcome.runs, outcome.paused))
    return replace(outcome, runs=runs, paused=paused)

"""One turn, from the thread's state to its outcome. Every caller decides through here."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal
from uuid import UUID

from skills.services import events, routing
from skills.services.brain import classifying
from skills.services.brain.advice import Advice, Undecided
from skills.services.brain.calls import ModelCall
from skills.services.catalog import Catalog
from skills.services.conversation import between_flows, in_flow, offers, stack, starting
from skills.services.conversation.concluding import conclude
from skills.services.errors import Invalid, NotFound, RunInProgress
from skills.services.flow.inputs import Stop
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import shown_layers
from skills.services.flow.secret_memory import secrets_in, without_run
from skills.services.flow.thread import ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.moves import find_move
from skills.services.outcome import Outcome
from skills.services.text.language import language_of
from skills.services.text.masking import mask

Lapse = Literal["expired", "stopped"]
_NO_ADVICE = Advice()


def decide(
    catalog: Catalog,
    state: ThreadState,
    message: Message,
    now: datetime,
    turn_id: UUID,
    advice: Advice = _NO_ADVICE,
) -> Outcome:
    """`turn_id` must be random: the ids of runs, questions and tool calls come from it."""
    outcome, run = _begin(catalog, state, message, now, turn_id)
    if advice.happened:
        outcome = replace(outcome, advice=advice).with_events(*advice.happened)
    if classifying.is_needed(catalog):
        outcome = classifying.classified(catalog, outcome, is_in_flow=run is not None)
    if run and not outcome.wait:
        outcome = in_flow.take(catalog, outcome, stack.awake(run, outcome.turn_context))
    elif not outcome.wait:
        outcome = between_flows.take(catalog, outcome)
    if not isinstance(call := outcome.wait, ModelCall):
        return conclude(outcome)
    again = Undecided(state, partial(decide, catalog, state, message, now, turn_id))
    asking = Outcome.begin(replace(outcome.turn_context, message=message), state)
    return replace(asking, wait=call, advice=advice, undecided=again)


def start(
    catalog: Catalog,
    state: ThreadState,
    message: Message,
    now: datetime,
    turn_id: UUID,
    *,
    slug: str,
    data: dict[str, Any],
    replace_run: bool,
) -> Outcome:
    """Start a flow on the host's word, with `data` collected already."""
    catalog.require_loaded()
    flow = next((skill for skill in catalog.skills.values() if skill.slug == slug), None)
    if flow is None:
        raise NotFound(f'There is no live skill "{slug}".')
    if flow.definition.kind != "flow":
        raise Invalid.at("skill", f'"{slug}" is guidance. Only a flow can be started.')
    outcome, run = _begin(catalog, state, message, now, turn_id)
    if run and not replace_run:
        raise RunInProgress(f'"{run.skill.slug}" is running on this thread.')
    outcome = stack.advance(outcome, run, Stop("switched")) if run else outcome
    return conclude(starting.start(outcome, flow, data))


def hand_over(
    catalog: Catalog,
    state: ThreadState,
    message: Message,
    now: datetime,
    turn_id: UUID,
    *,
    reason: str,
) -> Outcome:
    """Record that the host has handed the customer over, and end the thread's runs."""
    outcome, run = _begin(catalog, state, message, now, turn_id)
    quoted = secrets_in(message.model_copy(update={"text": reason}), state).known
    reason = outcome.turn_context.mask(mask(reason, quoted), run)
    return conclude(offers.hand_over(outcome, run, events.Transfer(code="host", reason=reason)))


def evaluate(
    catalog: Catalog, message: Message, now: datetime, turn_id: UUID, *, classify: bool = False
) -> tuple[routing.Destination, Outcome]:
    """Route a message as on a new thread, but run no flow, and render guidance in any case.

    It calls no model. With `classify`, the message is classified even if nothing reads that.
    """
    outcome, _ = _begin(catalog, ThreadState(), message, now, turn_id)
    if classify or catalog.reads_classification:
        outcome = classifying.locally(catalog, outcome)
    outcome = outcome.with_move(find_move(message.text))
    route = between_flows.route(catalog, outcome)
    asked = [skill.slug for skill in route.skills] if route.destination == "clarify" else []
    return route.destination, routing.guide(catalog, route).remembering(clarifying=asked)


def end_runs(
    catalog: Catalog, state: ThreadState, now: datetime, only_if_lapsed: bool
) -> tuple[list[Run], ThreadState]:
    """End runs between two turns. Gives those that ended, the topmost last, and what is left."""
    ended = [
        run.ended(lapse)
        for chain in _chains(state)
        if (lapse := _lapse_of(catalog, chain, now) if only_if_lapsed else "stopped")
        for run in chain
    ]
    ids = {run.id for run in ended}
    if ended and (state.run is None or state.run.id in ids):
        state = replace(state, run=None, memory=without_run(state).lasting)
    return ended, replace(state, paused=tuple(run for run in state.paused if run.id not in ids))


def why_lapsed(catalog: Catalog, run: Run, now: datetime) -> Lapse | None:
    if catalog.failed:
        return None
    minutes = run.skill.definition.timeout_minutes or catalog.settings.flow_timeout_minutes
    if now - run.last_active >= timedelta(minutes=minutes):
        return "expired"
    return None if catalog.is_live(run.skill.id) else "stopped"


def _chains(state: ThreadState) -> list[list[Run]]:
    return stack.chains([*state.paused, state.run] if state.run else state.paused)


def _lapse_of(catalog: Catalog, chain: Sequence[Run], now: datetime) -> Lapse | None:
    """A caller is active for as long as the flow that it called is."""
    callers = [replace(run, last_active=chain[-1].last_active) for run in chain[:-1]]
    return next(
        filter(None, (why_lapsed(catalog, run, now) for run in [chain[-1], *callers])), None
    )


def _begin(
    catalog: Catalog, state: ThreadState, message: Message, now: datetime, turn_id: UUID
) -> tuple[Outcome, Run | None]:
    """The turn before anything is decided, and the run that is still in progress."""
    settings, run, left_at = catalog.settings, state.run, state.memory.left_at
    if left_at and now.timestamp() - left_at >= settings.flow_timeout_minutes * 60:
        state = replace(state, memory=state.memory.lasting)
    lapsed = [(chain, why) for chain in _chains(state) if (why := _lapse_of(catalog, chain, now))]
    is_in_flow = run is not None and not any(chain[-1] is run for chain, _ in lapsed)
    language = _language(catalog, state, message, is_in_flow=is_in_flow)
    secrets = secrets_in(message, state)
    turn_context = TurnContext.of(catalog, state, turn_id, message, language, now, secrets)
    if message.layers:  # the prompt is stored with the turn, to answer a repeat
        layers = shown_layers(message.layers, turn_context, run)
        turn_context = replace(turn_context, message=message.model_copy(update={"layers": layers}))
    outcome = Outcome.begin(turn_context, state)
    if catalog.broken:
        outcome = outcome.with_events(events.Degraded(cause="A published version cannot be read."))
    for chain, why in lapsed:
        outcome = stack.ending(outcome, chain, why)
    return outcome, run if is_in_flow else None


def _language(catalog: Catalog, state: ThreadState, message: Message, *, is_in_flow: bool) -> str:
    """An answer, or a button's caption, says nothing of the customer's language."""
    settings = catalog.settings
    if message.language or is_in_flow or message.choice is not None:
        return message.language or state.language or settings.default_language
    spoken = settings.default_language, settings.languages
    is_asked = state.memory.question_id is not None
    return language_of(message.text, state.language, *spoken, is_in_flow=is_asked)

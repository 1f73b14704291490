"""What a model makes of a message that the rules could not place. None leaves it to the rules."""

from dataclasses import replace

from skills.services import events, routing
from skills.services.brain import deciding
from skills.services.catalog import Catalog
from skills.services.conversation import (
    clarifying,
    flow_moves,
    interruptions,
    stack,
    starting,
    values,
)
from skills.services.flow.places import Place
from skills.services.flow.run import Run
from skills.services.moves import Move
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.understanding import Reading


def between_flows(catalog: Catalog, routed: Route) -> Outcome | None:
    """For a message that the rules are unsure of, or have nothing for. A negation stands."""
    outcome = routed.outcome
    is_negated = any(each.negated for each in outcome.all(events.Matched))
    is_unsure = routed.destination == "clarify" or not (outcome.matches or outcome.passages)
    if is_negated or not (is_unsure and deciding.is_open(outcome)):
        return None
    if not (near := deciding.nearest(catalog, outcome.turn_context)):
        return None
    if outcome.advice.decision is None:
        return replace(outcome, wait=deciding.call_between_flows(outcome, near))
    outcome, decision = deciding.decided(outcome, [], near)
    if decision.says_none_fits and routed.destination == "clarify" and not outcome.matches:
        return starting.follow(catalog, Route("generate", [], clarifying.dropped(outcome)))
    if decision.skill is None:
        return None
    return starting.follow(
        catalog, routing.chosen(catalog, clarifying.dropped(outcome), decision.skill)
    )


def in_flow(catalog: Catalog, outcome: Outcome, run: Run, places: list[Place]) -> Outcome | None:
    """The model only points. What it points at is taken like any unasked value or move."""
    turn_context = outcome.turn_context
    if not deciding.is_open(outcome) or run.question is None:
        return None
    own = {each.skill.id for each in stack.chain_of(outcome, run)}
    near = deciding.nearest(catalog, turn_context, own) if run.question.interruptible else []
    if outcome.advice.decision is None:
        return replace(outcome, wait=deciding.call_in_flow(outcome, places, near))
    outcome, decision = deciding.decided(outcome, places, near)
    if changes := values.changes_in(Reading(decision.values), places, run, turn_context):
        return values.apply(outcome, run, values.none_open(places, run), changes)
    if decision.move:
        move = Move(decision.move)
        outcome = outcome.with_move(move)
        return interruptions.escalating(outcome, run) or flow_moves.make(
            catalog, outcome, run, move
        )
    if decision.skill:
        return interruptions.follow(catalog, routing.chosen(catalog, outcome, decision.skill), run)
    return None

"""Acts on a route: starts or resumes a flow, guides the host's model, or asks which is meant."""

from dataclasses import replace
from typing import Any

from skills.services import events, routing
from skills.services.brain import plain
from skills.services.catalog import Catalog, SkillVersion
from skills.services.conversation import clarifying, stack, values
from skills.services.flow.inputs import AskAgain, Start, Stop
from skills.services.flow.places import places_of
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import with_known_secrets
from skills.services.outcome import Outcome
from skills.services.routing import Route


def reading(outcome: Outcome, **parts: Any) -> Outcome:
    """The turn as if its message had these parts. `as_sent` undoes that."""
    message = outcome.turn_context.message.model_copy(update=parts)
    return replace(outcome, turn_context=replace(outcome.turn_context, message=message))


def as_sent(outcome: Outcome, original: Outcome) -> Outcome:
    return replace(outcome, turn_context=original.turn_context)


def follow(catalog: Catalog, route: Route, run: Run | None = None) -> Outcome:
    """`run` is the one in progress, which the message has interrupted."""
    outcome = route.outcome
    match route.destination:
        case "transfer":
            return stack.advance(outcome, run, Stop("escalated")) if run else outcome
        case "clarify" if _is_a_guess(outcome) and catalog.settings.answered_by == "engine":
            return plain.not_sure(outcome, route.skills)
        case "clarify":
            return clarifying.ask(outcome, route.skills)
        case "flow":
            return _enter(stack.pausing(outcome, run) if run else outcome, route.skills[0])
    outcome = routing.guide(catalog, route)
    guiding = [each.id for each in route.skills if each.definition.kind == "guidance"]
    carried = outcome.earlier.turns_carried + 1 if outcome.all(events.GuidanceCarried) else 0
    # The model offers a person in reply to a request, and not to a greeting.
    has_abstained = bool(outcome.all(events.Abstained)) and outcome.move is None
    return outcome.remembering(guidance=guiding, turns_carried=carried, has_abstained=has_abstained)


def start(outcome: Outcome, flow: SkillVersion, data: dict[str, Any]) -> Outcome:
    turn_context = outcome.turn_context
    # What was typed at a sensitive question must not flow into another run.
    text = "" if turn_context.is_private else turn_context.message.text
    run = Run(turn_context.new_id("run"), flow, turn_context.now, data=data, given=list(data))
    run = stack.awake(replace(run, message_text=text), turn_context)
    outcome = stack.with_room(outcome)
    if text.strip():
        outcome, run = _with_opening_values(outcome, with_known_secrets(run, turn_context), text)
    return stack.advance(outcome, run, Start())


def _is_a_guess(outcome: Outcome) -> bool:
    return outcome.all(events.Clarifying)[0].because == "weak" and not outcome.matches


def _enter(outcome: Outcome, flow: SkillVersion) -> Outcome:
    """Asking again for a flow that is paused goes back to it, with its data."""
    chains = (each for each in stack.chains(outcome.paused) if each[0].skill.id == flow.id)
    if (chain := next(chains, None)) is None:
        return start(outcome, flow, {})
    outcome, run = stack.resuming(outcome, chain)
    turn_context, text = outcome.turn_context, outcome.turn_context.message.text
    places = places_of(stack.chain_of(outcome, run), turn_context)
    found = values.read(text, places, turn_context, is_opening=True)
    changes = values.changes_in(found, places, run, turn_context)
    places = values.none_open(places, run)
    if changes and run.trail:
        return values.apply(outcome, values.with_wish(run, text, turn_context), places, changes)
    return stack.advance(outcome, run, AskAgain("resumed"))


def _with_opening_values(outcome: Outcome, run: Run, text: str) -> tuple[Outcome, Run]:
    turn_context = outcome.turn_context
    places = places_of([run], turn_context)
    found = values.read(text, places, turn_context, is_opening=True)
    changes = values.changes_in(found, places, run, turn_context)
    free = {place.id for place in places if not place.refusal}
    # An author who prefills a question from the message has said where its value belongs.
    claimed = {place.id for place in places if "message" in place.question.step.prefill_from}
    changes = values.Changes(
        {id_: value for id_, value in changes.values.items() if id_ in free},
        unplaced=[each for each in changes.unplaced if set(each["values"]) <= free - claimed],
    )
    outcome, [run] = values.noting(outcome, [run], places, changes)
    return outcome, values.with_wish(run, text, turn_context)

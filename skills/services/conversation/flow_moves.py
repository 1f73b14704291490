"""What each move does inside a flow. None counts as an attempt."""

from dataclasses import replace

from skills.services import routing
from skills.services.catalog import Catalog
from skills.services.conversation import offers, stack, starting, values
from skills.services.events import Repetition
from skills.services.flow.inputs import AskAgain, DontKnow, Stop
from skills.services.flow.phrases import PhraseName
from skills.services.flow.places import places_of
from skills.services.flow.run import Run
from skills.services.moves import Move, wants_to_undo
from skills.services.outcome import Outcome
from skills.services.text.normalising import bare

_DETOURS_BEFORE_AN_OFFER = 5
_PHRASES: dict[str, PhraseName] = {
    "human": "no_person",  # no rule has handed the customer over
    "greeting": "greeting",
    "thanks": "thanks",
    "goodbye": "goodbye",
    "wait": "wait",
}


def make(catalog: Catalog, outcome: Outcome, run: Run, move: Move) -> Outcome:
    match move.name:
        case "cancel":
            return _cancel(catalog, outcome, run, move.rest)
        case "back":
            return _back(outcome, run)
        case "dont_know" if not run.follow_up:
            return stack.advance(outcome, replace(run, message_text=""), DontKnow())
        case "dont_know" if run.follow_up and run.follow_up["kind"] == "remembered":
            run = replace(run, follow_up=None)
    return detour(outcome, run, "move", _PHRASES.get(move.name))


def is_stuck(outcome: Outcome, run: Run) -> bool:
    """Whether one more message that gets nowhere earns the offer of a person."""
    return run.detours + 1 >= _DETOURS_BEFORE_AN_OFFER and offers.has_agents(outcome)


def detour(
    outcome: Outcome, run: Run, because: Repetition, phrase: PhraseName | None = None
) -> Outcome:
    """For a message that is neither an answer nor an attempt."""
    if is_stuck(outcome, run):
        return offers.offer_person(outcome.with_run(replace(run, detours=0)))
    outcome = outcome.saying(phrase) if phrase else outcome
    run = replace(run, detours=run.detours + 1)
    return (
        outcome.with_run(run)
        if phrase == "wait"
        else stack.advance(outcome, run, AskAgain(because))
    )


def has_acted(outcome: Outcome, run: Run) -> bool:
    return any(each.has_acted for each in stack.chain_of(outcome, run))


def _cancel(catalog: Catalog, outcome: Outcome, run: Run, rest: str) -> Outcome:
    turn_context, is_late = outcome.turn_context, has_acted(outcome, run)
    text = turn_context.message.text
    is_plain = rest or bare(text) in turn_context.settings.bare_cancel_phrases
    if is_late and not is_plain and wants_to_undo(text):
        return values.refuse(outcome, run, "too_late")
    outcome = stack.advance(outcome, run, Stop("cancelled"))
    outcome = outcome.saying("already_done") if is_late else outcome
    if not rest:
        return outcome
    route = routing.route(catalog, starting.reading(outcome, text=rest))
    is_taken = route.skills and not (turn_context.is_private and route.destination == "clarify")
    return starting.as_sent(starting.follow(catalog, route) if is_taken else route.outcome, outcome)


def _back(outcome: Outcome, run: Run) -> Outcome:
    places = places_of(stack.chain_of(outcome, run), outcome.turn_context)
    passed = [place for place in places if place.at is not None and not place.refusal]
    if passed:
        # Of a called flow's questions, which share their place, the last stands.
        previous = max(
            reversed(passed), key=lambda place: (place.depth, place.at, place.value is not None)
        )
        run = replace(run, wishes=[])
        return values.apply(outcome, run, places, values.Changes(to_ask=[previous.id]))
    if any(place.refusal == "too_late" for place in places):
        return values.refuse(outcome, run, "too_late")
    return detour(outcome, run, "move")

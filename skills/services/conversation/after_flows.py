"""A message that still concerns the flow which has just finished."""

from dataclasses import replace

from skills.services.catalog import Catalog, LiveSkill
from skills.services.conversation import clarifying, starting, values
from skills.services.flow.places import is_free_text, places_of
from skills.services.flow.run import Run
from skills.services.moves import Move, find_move, wants_to_undo
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.understanding import means_the_same
from skills.services.understanding.openers import sounds_like_a_change, sounds_like_undoing


def take(catalog: Catalog, route: Route) -> Outcome | None:
    """The turn, for a message such as "wait, cancel that", or "and the other one, 10045822?"."""
    outcome, last = route.outcome, route.outcome.earlier.last_flow
    if last is None or (flow := catalog.skills.get(last["skill_id"])) is None:
        return None
    text, is_cancel = outcome.turn_context.message.text, outcome.move == "cancel"
    if not last["has_acted"]:
        is_unmatched = route.destination == "clarify" or not outcome.matches
        if is_unmatched and not outcome.move and _gives_values(outcome, flow):
            return starting.start(clarifying.dropped(outcome), flow, {})
        return None
    is_for_another = route.is_clear and route.skills[0].id != flow.id
    if is_for_another and not (is_cancel and find_move(text) == Move("cancel")):
        return None
    if is_cancel or wants_to_undo(text) or _undoes(route, flow) or _corrects(outcome, flow):
        return values.refuse(
            clarifying.dropped(outcome).remembering(last_flow=last), None, "too_late"
        )
    return None


def _undoes(route: Route, flow: LiveSkill) -> bool:
    """For "cancel the transfer", unless cancelling is what the flow itself does."""
    definition = flow.definition
    own_words = [definition.name, *definition.trigger.terms]
    text = route.outcome.turn_context.message.text
    is_named = any(skill.id == flow.id for skill in route.skills[:1])
    return is_named and sounds_like_undoing(text) and not any(map(sounds_like_undoing, own_words))


def _gives_values(outcome: Outcome, flow: LiveSkill) -> bool:
    turn_context = outcome.turn_context
    places = places_of([Run("", flow, turn_context.now)], turn_context)
    reading = values.read(turn_context.message.text, places, turn_context, is_opening=True)
    if not places or is_free_text(places[0].question.step):
        return False
    first = places[0]
    is_same = first.question.step.remember and means_the_same(
        turn_context.message.text, turn_context.locale, is_reply=False
    )
    return is_same or first.id in reading.values or first.question.prefill([]) is not None


def _corrects(outcome: Outcome, flow: LiveSkill) -> bool:
    turn_context = outcome.turn_context
    if not sounds_like_a_change(turn_context.message.text):  # another value is another request
        return False
    places = [
        replace(place, value=turn_context.remembered.get(place.question.step.input_key))
        for place in places_of([Run("", flow, turn_context.now)], turn_context)
    ]
    reading = values.read(turn_context.message.text, places, turn_context)
    return reading.is_objection

"""A message that comes while no flow is in progress."""

from skills.services import events, routing
from skills.services.answers import read_answer
from skills.services.brain import proposals
from skills.services.catalog import Catalog
from skills.services.conversation import (
    after_flows,
    as_the_model_reads,
    clarifying,
    offers,
    stack,
    starting,
)
from skills.services.conversation.replies import YES_NO
from skills.services.flow.inputs import Answer
from skills.services.flow.places import is_free_text
from skills.services.flow.questions import Question
from skills.services.moves import Move, find_move, guess_move
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.rules.escalation import escalate


def take(catalog: Catalog, outcome: Outcome) -> Outcome:
    turn_context, message = outcome.turn_context, outcome.turn_context.message
    if answered := _as_reply(catalog, outcome):
        return answered
    move = find_move(message.text) if message.choice is None else None
    outcome = outcome.with_move(move)
    if fired := escalate([None], turn_context, move=outcome.move):
        return outcome.with_events(*fired)
    if _may_resume(outcome) and move in (Move("cancel"), Move("back")):
        return offers.answer_resume(outcome, is_accepted=move == Move("back"))
    if (message.choice, message.in_reply_to) != (None, None) and not _is_to_last_turn(outcome):
        # Its caption is not something that the customer said, and may well be a flow's keyword.
        return outcome.with_events(events.ButtonIgnored()).saying("old_button")
    if repeated := clarifying.asked_again(catalog, outcome):
        return repeated
    routed = route(catalog, outcome)
    if routed.destination == "transfer":
        return routed.outcome
    if taken := _to_paused_flow(routed) or after_flows.take(catalog, routed):
        return taken
    if decided := as_the_model_reads.between_flows(catalog, routed):
        return decided
    outcome = starting.follow(catalog, routed)
    # "Thanks" does not change the subject.
    return outcome.remembering(last_flow=outcome.earlier.last_flow) if outcome.move else outcome


def route(catalog: Catalog, outcome: Outcome) -> Route:
    """A move is guessed last, so that it takes no message from a skill."""
    routed = routing.route(catalog, outcome)
    is_unclaimed = routed.destination == "clarify" or not routed.outcome.matches
    if outcome.move or not is_unclaimed:
        return routed
    move = guess_move(outcome.turn_context.message.text, catalog.encoder)
    return routing.route(catalog, outcome.with_move(move)) if move else routed


def _may_resume(outcome: Outcome) -> bool:
    return outcome.earlier.offer == "resume" and bool(outcome.paused)


def _is_to_last_turn(outcome: Outcome) -> bool:
    """Whether it was typed in reply to the open offer or clarifying question."""
    message = outcome.turn_context.message
    return message.choice is None and message.in_reply_to == outcome.earlier.question_id


def _as_reply(catalog: Catalog, outcome: Outcome) -> Outcome | None:
    """The turn, if the message answers what the last one asked."""
    earlier, turn_context = outcome.earlier, outcome.turn_context
    message = turn_context.message
    if (is_accepted := offers.reply_to_offer(outcome)) is not None:
        if earlier.offer == "person":
            return offers.answer_person(outcome, None, is_accepted=is_accepted)
        if outcome.paused:
            return offers.answer_resume(outcome, is_accepted=is_accepted)
        return outcome.with_events(events.ButtonIgnored()).saying("old_button")
    if answered := proposals.take_reply(catalog, outcome):
        return answered
    if chosen := clarifying.choice_in(catalog, outcome):
        return _to_chosen_skill(catalog, outcome, chosen)
    is_typed = (message.choice, message.in_reply_to) == (None, None)
    if not (earlier.has_abstained and is_typed and offers.has_agents(outcome)):
        return None
    is_yes = read_answer(YES_NO, message.text, turn_context.locale) and not find_move(message.text)
    return offers.answer_person(outcome, None, is_accepted=True) if is_yes else None


def _to_chosen_skill(catalog: Catalog, outcome: Outcome, chosen: events.SkillChosen) -> Outcome:
    """The skill gets the message that was asked about, and not the reply."""
    first = outcome.earlier.unclear_message
    assert first
    context = first["context"] | outcome.turn_context.message.context
    asked_about = starting.reading(
        outcome.with_events(chosen),
        text=first["text"],
        context=context,
        classification=first["classification"],
    )
    if chosen.skill_id:
        routed = routing.chosen(catalog, asked_about, catalog.skills[chosen.skill_id])
    else:
        routed = routing.none_chosen(catalog, asked_about)
    return starting.as_sent(starting.follow(catalog, routed), outcome)


def _to_paused_flow(route: Route) -> Outcome | None:
    """A customer who is offered a way back may just answer the question that was left."""
    outcome, turn_context = route.outcome, route.outcome.turn_context
    if outcome.matches or outcome.move or not _may_resume(outcome):
        return None
    chain = stack.chains(outcome.paused)[-1]
    step = chain[-1].question
    if not step or step.sensitive or chain[-1].follow_up or turn_context.secrets.strays:
        return None
    if is_free_text(step) or step.input_validation.type in ("name", "yes_no"):
        return None
    value = Question(step, chain[-1], turn_context).read_text(turn_context.message.text)
    if value is None:
        return None
    outcome, run = stack.resuming(clarifying.dropped(outcome), chain)
    return stack.advance(outcome, run, Answer(value))

"""A message that comes while no flow is in progress."""

from dataclasses import replace

from skills.services import events, routing
from skills.services.answers import read_answer
from skills.services.catalog import Catalog, LiveSkill
from skills.services.conversation import offers, stack, starting, values
from skills.services.conversation.replies import YES_NO, picked
from skills.services.flow import follow_ups
from skills.services.flow.inputs import Answer
from skills.services.flow.places import is_free_text, places_of
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.moves import Move, find_move, guess_move, wants_to_undo
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.rules.escalation import escalate


def take(catalog: Catalog, outcome: Outcome) -> Outcome:
    turn_context, message = outcome.turn_context, outcome.turn_context.message
    if answered := _as_reply(catalog, outcome):
        return answered
    move = find_move(message.text) if message.choice is None else None
    outcome = with_move(outcome, move)
    if fired := escalate([None], turn_context, move=outcome.move):
        return outcome.with_events(*fired)
    if _may_resume(outcome) and move in (Move("cancel"), Move("back")):
        return offers.answer_resume(outcome, is_accepted=move == Move("back"))
    if (message.choice, message.in_reply_to) != (None, None) and not _is_to_last_turn(outcome):
        # Its caption is not something that the customer said, and may well be a flow's keyword.
        return outcome.with_events(events.ButtonIgnored()).saying("old_button")
    routed = route(catalog, outcome)
    if routed.destination == "transfer":
        return routed.outcome
    if taken := _about_last_flow(catalog, routed) or _to_paused_flow(routed):
        return taken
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
    return routing.route(catalog, with_move(outcome, move)) if move else routed


def with_move(outcome: Outcome, move: Move | None) -> Outcome:
    return outcome.with_events(events.MoveMade(move=move.name)) if move else outcome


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
    if earlier.clarifying and message.in_reply_to in (None, earlier.question_id):
        return _as_choice_of_skill(catalog, outcome)
    is_typed = (message.choice, message.in_reply_to) == (None, None)
    if not (earlier.has_abstained and is_typed and offers.has_agents(outcome)):
        return None
    is_yes = read_answer(YES_NO, message.text, turn_context.locale) and not find_move(message.text)
    return offers.answer_person(outcome, None, is_accepted=True) if is_yes else None


def _as_choice_of_skill(catalog: Catalog, outcome: Outcome) -> Outcome | None:
    earlier, turn_context = outcome.earlier, outcome.turn_context
    live = {each.slug: each for each in catalog.skills.values() if each.slug in earlier.clarifying}
    titles = {
        slug: turn_context.translate(live[slug].definition.title) if slug in live else slug
        for slug in earlier.clarifying
    }
    choice = picked(follow_ups.or_none(titles, turn_context), turn_context)
    skill, first = live.get(choice or ""), earlier.unclear_message
    if first is None or not (skill or choice == follow_ups.NONE):
        return None
    chosen = events.SkillChosen(
        skill=skill and skill.slug, skill_id=skill and skill.id, text=first["text"]
    )
    asked_about = starting.reading(
        outcome.with_events(chosen),
        text=first["text"],
        context=first["context"] | turn_context.message.context,
        classification=first["classification"],
    )
    route = (
        routing.chosen(catalog, asked_about, skill)
        if skill
        else routing.none_chosen(catalog, asked_about)
    )
    return starting.as_sent(starting.follow(catalog, route), outcome)


def _about_last_flow(catalog: Catalog, route: Route) -> Outcome | None:
    """Just after a flow: "wait, cancel that", or "and the other one, 10045822?"."""
    outcome, last = route.outcome, route.outcome.earlier.last_flow
    if last is None or (flow := catalog.skills.get(last["skill_id"])) is None:
        return None
    text, is_cancel = outcome.turn_context.message.text, outcome.move == "cancel"
    if not last["has_acted"]:
        is_unmatched = route.destination == "clarify" or not outcome.matches
        if is_unmatched and not outcome.move and _gives_values(outcome, flow):
            return starting.start(_unasked(outcome), flow, {})
        return None
    is_for_another = route.is_clear and route.skills[0].id != flow.id
    if is_for_another and not (is_cancel and find_move(text) == Move("cancel")):
        return None
    if is_cancel or wants_to_undo(text) or _corrects(outcome, flow):
        return values.refuse(_unasked(outcome).remembering(last_flow=last), None, "too_late")
    return None


def _gives_values(outcome: Outcome, flow: LiveSkill) -> bool:
    turn_context = outcome.turn_context
    places = places_of([Run("", flow, turn_context.now)], turn_context)
    reading = values.read(turn_context.message.text, places, turn_context, is_opening=True)
    if not places or is_free_text(places[0].question.step):
        return False
    return places[0].id in reading.values or places[0].question.prefill([]) is not None


def _corrects(outcome: Outcome, flow: LiveSkill) -> bool:
    turn_context = outcome.turn_context
    places = [
        replace(place, value=turn_context.remembered.get(place.question.step.input_key))
        for place in places_of([Run("", flow, turn_context.now)], turn_context)
    ]
    reading = values.read(turn_context.message.text, places, turn_context)
    return reading.is_objection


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
    if (
        value := Question(step, chain[-1], turn_context).read_text(turn_context.message.text)
    ) is None:
        return None
    outcome, run = stack.resuming(_unasked(outcome), chain)
    return stack.advance(outcome, run, Answer(value))


def _unasked(outcome: Outcome) -> Outcome:
    """Without routing's plan to ask which skill is meant."""
    kept: list[events.Event] = [
        event for event in outcome.events if not isinstance(event, events.Clarifying)
    ]
    return replace(outcome, events=kept)

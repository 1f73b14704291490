"""Offers: of a person, or of going back to a paused flow. The next message may answer one."""

from dataclasses import replace

from skills.services import events
from skills.services.conversation import stack
from skills.services.conversation.replies import picked
from skills.services.flow import follow_ups
from skills.services.flow.inputs import AskAgain, Stop
from skills.services.flow.run import Run
from skills.services.flow.thread import Offer
from skills.services.outcome import Outcome
from skills.services.rules.escalation import escalate


def has_agents(outcome: Outcome) -> bool:
    """A team that has no one to hand over to deletes its rules."""
    return bool(outcome.turn_context.settings.escalation_rules)


def offer_person(outcome: Outcome) -> Outcome:
    return _offer(outcome, "person", outcome.turn_context.phrase("offer_person"))


def offer_resume(outcome: Outcome) -> Outcome:
    turn_context, first = outcome.turn_context, stack.chains(outcome.paused)[-1][0]
    if title := turn_context.translate(first.skill.definition.title):
        return _offer(outcome, "resume", turn_context.phrase("offer_resume_titled", title=title))
    return _offer(outcome, "resume", turn_context.phrase("offer_resume"))


def reply_to_offer(outcome: Outcome) -> bool | None:
    """Whether the message accepts the last turn's offer. None if it is no reply to one."""
    earlier, turn_context = outcome.earlier, outcome.turn_context
    if not earlier.offer or turn_context.message.in_reply_to not in (None, earlier.question_id):
        return None
    reply = picked(follow_ups.yes_or_no(turn_context), turn_context)
    return None if reply is None else reply == "yes"


def answer_person(outcome: Outcome, run: Run | None, *, is_accepted: bool) -> Outcome:
    outcome = outcome.with_events(events.OfferAnswered(offer="person", is_accepted=is_accepted))
    if not is_accepted:
        if run:
            return stack.advance(outcome, run, AskAgain("resumed"))
        outcome = outcome.remembering(last_flow=outcome.earlier.last_flow)
        return offer_resume(outcome) if outcome.paused else outcome.saying("offer_declined")
    owners = [None, run.skill] if run else [None]
    # The rule for a request for a person says which team takes over, and how.
    if fired := escalate(owners, outcome.turn_context, run, move="human"):
        outcome = outcome.with_events(*fired)
        return stack.advance(outcome, run, Stop("escalated")) if run else outcome
    transfer = events.Transfer(
        code="escalated", reason="The customer accepted an offer of a person"
    )
    return hand_over(outcome, run, transfer)


def answer_resume(outcome: Outcome, *, is_accepted: bool) -> Outcome:
    outcome = outcome.with_events(events.OfferAnswered(offer="resume", is_accepted=is_accepted))
    chain = stack.chains(outcome.paused)[-1]
    if not is_accepted:
        return stack.ending(outcome.saying("cancelled"), chain, "cancelled")
    outcome, run = stack.resuming(outcome, chain)
    return stack.advance(outcome, replace(run, message_text=""), AskAgain("resumed"))


def hand_over(outcome: Outcome, run: Run | None, transfer: events.Transfer) -> Outcome:
    outcome = outcome.saying("handing_over").with_events(events.HandedOver(transfer=transfer))
    return stack.advance(outcome, run, Stop("escalated")) if run else outcome


def _offer(outcome: Outcome, offer: Offer, text: str) -> Outcome:
    turn_context = outcome.turn_context
    question = follow_ups.question(text, follow_ups.yes_or_no(turn_context))
    outcome = outcome.with_events(events.OfferMade(offer=offer), question)
    return outcome.remembering(offer=offer, question_id=turn_context.new_id("offer"))

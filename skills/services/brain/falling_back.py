"""How a reply ends when the model does not finish it: plainly, or with a person."""

from dataclasses import replace

from skills.services import events
from skills.services.brain import plain
from skills.services.conversation import offers, stack
from skills.services.flow.inputs import Stop
from skills.services.outcome import Outcome


def is_acting(outcome: Outcome) -> bool:
    """Whether the turn carries out a call that the customer has agreed to."""
    return any(each.is_accepted for each in outcome.all(events.ProposalAnswered))


def has_acted(outcome: Outcome) -> bool:
    return is_acting(outcome) and not outcome.all(events.ModelToolCalled)[0].error


def without_model(outcome: Outcome) -> Outcome:
    """A customer who has agreed to a call is told how it went."""
    if not is_acting(outcome):
        return plain.reply(outcome)
    agreed = outcome.all(events.ModelToolCalled)[0]
    if agreed.error:
        return handing_over(outcome, "tool_failed", f'"{agreed.tool}" failed. {agreed.error}')
    return plain.saying(outcome, outcome.turn_context.phrase("tool_done"), "phrase")


def handing_over(outcome: Outcome, code: str, reason: str) -> Outcome:
    """A flow's question, which was to follow the reply, is not asked."""
    run, happened = outcome.open_run, list(outcome.events)
    if run and (said := outcome.all(events.Said)):
        happened.remove(said[-1])
    outcome = replace(outcome, events=happened, wait=None, writing=None)
    transfer = events.Transfer(code=code, reason=reason)
    if code in ("model", "noncompliant") and has_acted(outcome):
        return offers.hand_over(outcome.saying("tool_done"), run, transfer)
    if code == "model":
        return offers.hand_over(outcome, run, transfer)
    outcome = outcome.saying("apology").with_events(events.HandedOver(transfer=transfer))
    return stack.advance(outcome, run, Stop("escalated")) if run else outcome


def giving_up(outcome: Outcome, cause: str) -> Outcome:
    return without_model(outcome.with_events(events.Degraded(cause=cause)))

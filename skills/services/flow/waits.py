"""How a turn goes on after a wait.

The engine does no I/O. An outcome names what it waits for, the caller performs that, and one of
these functions continues the turn. A new kind of wait joins `outcome.Wait` and gets a case here.
"""

from dataclasses import replace

from skills.services import events
from skills.services.brain import falling_back, generating
from skills.services.brain.calls import ModelCall, ModelResult
from skills.services.conversation import stack
from skills.services.conversation.concluding import conclude
from skills.services.definition import ToolStep
from skills.services.flow.inputs import Result, Stop
from skills.services.flow.repeats import with_outcome
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.outcome import Outcome


def take_result(outcome: Outcome, result: ToolResult | ModelResult) -> Outcome:
    match outcome.wait, result:
        case ModelCall() as call, ModelResult() as answer if outcome.undecided:
            return outcome.undecided.decide(outcome.advice.with_result(call, answer))
        case ModelCall(), ModelResult() as answer:
            return conclude(generating.take_answer(replace(outcome, wait=None), answer))
        case ToolCall() as made, ToolResult() as returned if outcome.writing:
            return conclude(generating.take_tool_result(outcome, made, returned))
        case ToolCall() as made, ToolResult() as returned:
            return conclude(stack.advance(outcome, outcome.runs[-1], Result(made, returned)))
    raise TypeError("The result is not of what the turn waits for.")


def retry(outcome: Outcome) -> Outcome:
    """Wait again after a worker has died. Its attempt may have taken effect."""
    run, call = outcome.open_run, outcome.wait
    if outcome.writing:
        is_resent = isinstance(call, ToolCall)
        return replace(outcome, writing=replace(outcome.writing, is_resent=is_resent))
    if not (isinstance(call, ToolCall) and run and isinstance(run.step, ToolStep)):
        return outcome
    uncertain = with_outcome(run, run.step, call, ToolResult(outcome_unknown=True))
    return outcome.with_run(uncertain)


def is_harmless(outcome: Outcome) -> bool:
    """Whether the customer can go on without ever seeing this turn's reply."""
    has_moved = any(
        isinstance(e, events.AnswerAccepted | events.StepEntered) for e in outcome.events
    )
    return bool(outcome.writing) and not (has_moved or falling_back.is_acting(outcome))


def interrupt(outcome: Outcome) -> Outcome:
    """Give up on a wait whose worker has died."""
    if is_harmless(outcome):
        died = events.Degraded(cause="The reply was interrupted while it was being written.")
        return conclude(falling_back.without_model(outcome.with_events(died)))
    if isinstance(outcome.wait, ModelCall):
        return _hand_over(
            outcome, "The reply was interrupted. The customer may not know what was done."
        )
    return _hand_over(outcome, "A tool call was interrupted. Whether it took effect is unknown.")


def withdraw(outcome: Outcome) -> Outcome:
    """Give up on a call that has not been made, because its skill is no longer live."""
    happened = (
        outcome.events[:-1] if isinstance(outcome.events[-1], events.ToolCalled) else outcome.events
    )
    reason = "The skill was taken down during this turn, so its next tool was not called."
    return _hand_over(replace(outcome, events=happened), reason)


def _hand_over(outcome: Outcome, reason: str) -> Outcome:
    outcome = replace(outcome, wait=None, guidance=None, writing=None)
    if run := outcome.open_run:
        return conclude(stack.advance(outcome, run, Stop("interrupted", reason)))
    transfer = events.Transfer(code="interrupted", reason=reason)
    return conclude(outcome.saying("apology").with_events(events.HandedOver(transfer=transfer)))

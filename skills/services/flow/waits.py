"""How a turn goes on after a wait.

The engine does no I/O. An outcome names what it waits for, the caller performs that, and one of
these functions continues the turn. A new kind of wait joins `outcome.Wait` and gets a case here.
"""

from dataclasses import replace

from skills.services import events
from skills.services.conversation import stack
from skills.services.conversation.concluding import conclude
from skills.services.definition import ToolStep
from skills.services.flow.inputs import Result, Stop
from skills.services.flow.repeats import with_outcome
from skills.services.flow.tool_calls import ToolResult
from skills.services.outcome import Outcome


def take_result(outcome: Outcome, result: ToolResult) -> Outcome:
    assert outcome.wait
    return conclude(stack.advance(outcome, outcome.runs[-1], Result(outcome.wait, result)))


def retry(outcome: Outcome) -> Outcome:
    """Wait again after a worker has died. Its attempt may have taken effect."""
    run, call = outcome.open_run, outcome.wait
    if not (call and run and isinstance(run.step, ToolStep)):
        return outcome
    uncertain = with_outcome(run, run.step, call, ToolResult(outcome_unknown=True))
    return outcome.with_run(uncertain)


def interrupt(outcome: Outcome) -> Outcome:
    """Give up on a wait whose worker has died."""
    return _hand_over(outcome, "A tool call was interrupted. Whether it took effect is unknown.")


def withdraw(outcome: Outcome) -> Outcome:
    """Give up on a call that has not been made, because its skill is no longer live."""
    assert isinstance(outcome.events[-1], events.ToolCalled)
    reason = "The skill was taken down during this turn, so its next tool was not called."
    return _hand_over(replace(outcome, events=outcome.events[:-1]), reason)


def _hand_over(outcome: Outcome, reason: str) -> Outcome:
    outcome = replace(outcome, wait=None, guidance=None)
    if run := outcome.open_run:
        return conclude(stack.advance(outcome, run, Stop("interrupted", reason)))
    transfer = events.Transfer(code="interrupted", reason=reason)
    return conclude(outcome.saying("apology").with_events(events.HandedOver(transfer=transfer)))

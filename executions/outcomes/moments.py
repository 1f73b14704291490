"""What a stored turn says about how its conversation is going."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from executions.models import Episode, Turn

Outcome = Episode.Outcome
Reason = Episode.Reason
Event = dict[str, Any]

TURN_COLUMNS = (
    "id", "thread", "number", "created_at", "action", "skill", "source_refs", "source_ids",
    "routing", "execution", "execution__skill", "trace",
)  # fmt: skip
_REASONS = {
    "transferred": Reason.STEP,
    "escalated": Reason.RULE,
    "attempts_exhausted": Reason.ATTEMPTS,
    "tool_failed": Reason.TOOL,
    "model": Reason.MODEL,
    "noncompliant": Reason.MODEL,
    "host": Reason.HOST,
}
_LAPSES = ("expired", "stopped")  # of a run that was over before the message came
_SMALL_TALK = ("greeting", "thanks", "goodbye", "wait", "repeat")
_FAILURES = ("answer_rejected", "step_refused")


@dataclass(frozen=True)
class BotTurn:
    at: datetime
    number: int
    outcome: Outcome | None  # if the conversation ended here; None for small talk
    reason: Reason | None = None
    skill_id: UUID | None = None
    taken_by: UUID | None = None  # as `Turn.skill`
    is_thanks: bool = False
    is_helpful: bool | None = None
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class PersonMessage:
    """An agent's reply, or a customer's message that went to an agent and not to the bot."""

    at: datetime
    is_reply: bool


def read_turn(row: dict[str, Any], is_helpful: bool | None) -> BotTurn:
    """`row` has `TURN_COLUMNS`. Its trace is not validated, as any release may have written it."""
    trace = row["trace"] if isinstance(row["trace"], list) else []
    events = [event for event in trace if isinstance(event, dict)]
    last = {event.get("type"): event for event in events}
    ends = {each.get("run_id"): each.get("reason") for each in _all(events, "run_ended")}
    end = ends.get(str(row["execution"]))
    is_in_flow = row["execution"] is not None and end not in _LAPSES
    move = last.get("move_made", {}).get("move")
    if row["action"] == "transfer":
        outcome: Outcome | None = Outcome.HANDED_OVER
    elif is_in_flow and end is None:
        outcome = Outcome.LEFT
    elif is_in_flow:
        has_worked = end == "finished" and not _ends_on_a_failure(events)
        outcome = Outcome.RESOLVED if has_worked else Outcome.UNHELPED
    else:
        outcome = _outside_a_flow(row, last, move)
    calls = [each for called in _all(events, "model_called") for each in called["attempts"]]
    return BotTurn(
        at=row["created_at"],
        number=row["number"],
        outcome=outcome,
        reason=_reason(last, move) if outcome == Outcome.HANDED_OVER else None,
        skill_id=row["execution__skill"] if is_in_flow else row["skill"],
        taken_by=row["skill"],
        is_thanks=move == "thanks",
        is_helpful=is_helpful,
        input_tokens=sum(each.get("input_tokens") or 0 for each in calls),
        output_tokens=sum(each.get("output_tokens") or 0 for each in calls),
    )


def _outside_a_flow(
    row: dict[str, Any], last: dict[Any, Event], move: str | None
) -> Outcome | None:
    author = last.get("replied", {}).get("by")
    if move in _SMALL_TALK:
        return None
    if author == "not_sure" or move == "human":
        return Outcome.UNHELPED
    if row["action"] == "ask":
        return Outcome.LEFT
    if last.get("proposal_answered", {}).get("is_accepted"):
        return Outcome.UNHELPED if _ends_on_a_failure(list(last.values())) else Outcome.RESOLVED
    if author == "phrase" or last.keys() & {"offer_answered", "button_ignored"}:
        return None
    if row["routing"] == Turn.Routing.MISSED and not row["source_ids"]:
        return Outcome.UNHELPED  # whatever guidance was carried over from an earlier message
    return Outcome.ANSWERED if row["source_refs"] or row["source_ids"] else Outcome.UNHELPED


def _ends_on_a_failure(events: list[Event]) -> bool:
    """A flow that apologises on its failure step reaches its end too."""
    for event in reversed(events):
        if event.get("type") in ("tool_answered", "model_tool_called"):
            return bool(event.get("error"))
        if event.get("type") in _FAILURES:
            return True
    return False


def _reason(last: dict[Any, Event], move: str | None) -> Reason:
    code = last.get("handed_over", {}).get("transfer", {}).get("code")
    has_asked = move == "human" or "human" in last.get("rule_fired", {}).get("hits", ())
    if code == "escalated" and (has_asked or "offer_answered" in last):
        return Reason.ASKED
    return _REASONS.get(code, Reason.FAULT)


def _all(events: list[Event], type_: str) -> list[Event]:
    return [event for event in events if event.get("type") == type_]

"""Turns that have happened, as a saved test. No sensitive answer gets into one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from skills.services import events, limits
from skills.services.errors import Invalid
from skills.services.events import Event
from skills.services.routing import OVER_BUDGET
from skills.services.saved_tests.playing import ObservedTurn
from skills.services.saved_tests.spec import THREAD
from skills.services.text.masking import MASK, texts_in
from skills.services.validation.cleaning import to_json

_NAME_CHARS = 60
_SENSITIVE = "It ends before a sensitive answer, which is never kept."


@dataclass(frozen=True)
class RecordedTurn:
    """A turn, with all that is sensitive masked."""

    sent: dict[str, Any]  # the text and what came with it, as a test's turn names them
    at: datetime
    events: list[Event]
    seen: ObservedTurn
    thread: str = THREAD  # its name


@dataclass
class Recording:
    turns: list[dict[str, Any]] = field(default_factory=list)
    shortened: str = ""  # why it ends early
    messages: int = 0  # how many of the conversation's it stands for

    def as_test(self) -> dict[str, Any]:
        if not self.turns:
            raise Invalid.at("", f"There is nothing to save as a test. {self.shortened}".strip())
        words = next((words for turn in self.turns if (words := turn["text"].split())), ["Test"])
        return {"name": " ".join(words)[:_NAME_CHARS], "turns": self.turns}

    def notice(self, name: str) -> str:
        return f"Saved as the test “{name}”. {self.shortened}".strip()


def record_turns(turns: Iterable[RecordedTurn]) -> Recording:
    recording = Recording()
    for turn in turns:
        if why := _why_left_out(turn, len(recording.turns)):
            recording.shortened = why
            break
        recording.messages += 1
        if not _is_to_old_question(turn):  # which changes nothing
            recording.turns.append(_script_turn(turn))
    return recording


def _script_turn(turn: RecordedTurn) -> dict[str, Any]:
    sent = turn.sent | _from_the_model(turn)
    given = {key: value for key, value in sent.items() if value not in (None, {})}
    # A thread's name may identify a customer, so it is kept only if it was put to use.
    if turn.thread != THREAD and _uses_thread_name(turn):
        given["thread"] = turn.thread
    at = turn.at.isoformat(timespec="seconds")
    return {**given, "at": at, **_tools(turn.events), "expect": turn.seen.as_expectation()}


def _why_left_out(turn: RecordedTurn, kept: int) -> str | None:
    if MASK in to_json(turn.sent):
        return _SENSITIVE
    if kept == limits.TEST_TURNS:
        return f"It holds the first {limits.TEST_TURNS} messages."
    return _beyond_a_test(turn)


def _beyond_a_test(turn: RecordedTurn) -> str | None:
    """Why the turn would go another way where no model is called, if it would."""
    for event in turn.events:
        match event:
            case events.ModelToolProposed():
                return "It ends where the model asked to call a tool, as a test calls no model."
            case events.HandedOver(transfer=events.Transfer(code="noncompliant")):
                return "It ends where the model's drafts were refused, as a test calls no model."
            case events.Degraded() if event != OVER_BUDGET:
                if turn.seen.replied_by not in (None, "model"):
                    return "It ends where a fault led to a plainer reply."
    return None


def _from_the_model(turn: RecordedTurn) -> dict[str, Any]:
    """What it said is kept. What the local classifier said is left for the test to find again."""
    classification = turn.sent.get("classification", {})
    decision: dict[str, Any] = {}
    for event in turn.events:
        if isinstance(event, events.ModelDecided):
            decision |= event.decision
        elif isinstance(event, events.Classified) and event.by == "local":
            classification = {k: v for k, v in classification.items() if k not in event.found}
    return {"classification": classification, "model_decision": decision}


def _uses_thread_name(turn: RecordedTurn) -> bool:
    return any(turn.thread in text for text in texts_in(_filled_in(turn.seen)))


def _filled_in(seen: ObservedTurn) -> list[Any]:
    """All that a flow may have put data into."""
    arguments, reason = [c.arguments for c in seen.calls], seen.transfer and seen.transfer.reason
    return [seen.said, seen.buttons, seen.collected_data, arguments, reason]


def _is_to_old_question(turn: RecordedTurn) -> bool:
    """A test has no `in_reply_to`, so it would take such a message for a new one."""
    is_typed = turn.sent.get("choice") is None
    return any(
        (isinstance(event, events.AskedAgain) and event.because == "old_button")
        or (isinstance(event, events.ButtonIgnored) and is_typed)
        for event in turn.events
    )


def _tools(happened: Sequence[events.Event]) -> dict[str, Any]:
    answers = [each for each in happened if isinstance(each, events.ToolAnswered)]
    results = {each.tool: each.body for each in answers if each.error is None}
    if len(results) == len(answers):
        return {"tool_results": results} if results else {}
    calls = [
        {"tool": each.tool, "result": each.body, "error": each.error, "status": each.status}
        | ({"outcome_unknown": True} if each.outcome_unknown else {})
        for each in answers
    ]
    return {"tool_calls": calls}

"""How runs start, pause and end."""

from django.utils.html import format_html

from skills.editor.narration.line import Line, Named, quoted, told
from skills.services import events
from skills.services.events import Event

END_REASONS = {
    "finished": "Reached its end",
    "transferred": "Handed over by a step",
    "cancelled": "The customer cancelled",
    "escalated": "An escalation rule applied",
    "switched": "Another flow took over",
    "expired": "The customer stopped replying",
    "stopped": "Stopped, or its skill was switched off",
    "attempts_exhausted": "Too many attempts",
    "tool_failed": "A tool failed",
    "condition_failed": "A value could not be used",
    "step_limit": "Too many steps without a question",
    "interrupted": "A tool call was interrupted",
    "broken_definition": "A step could not be carried out",
}
_PAUSES = {
    "call": "until the flow that it runs has ended",
    "digression": "as the customer turned to something else",
}


def lines(event: Event, named: Named) -> list[Line]:
    match event:
        case events.RunStarted():
            caller = format_html(", for {}", named(event.called_by)) if event.called_by else ""
            words = "Started the flow {}, version {}{}."
            return [told("flow", words, named(event.skill), event.version, caller)]
        case events.RunPaused():
            words = "Paused the flow {}, {}."
            return [told("pause", words, named(event.skill), _PAUSES[event.because])]
        case events.RunResumed():
            return [told("flow", "Went on with the flow {}.", named(event.skill))]
        case events.RunEnded():
            reason = END_REASONS[event.reason]
            words = "The flow {} is over: {}."
            reason = reason[0].lower() + reason[1:]
            return [told("end", words, named(event.skill), reason, tone=_end_tone(event))]
        case events.HandedOver(transfer=transfer):
            words = "Handed over to {}, with {} priority: <bdi>{}</bdi>"
            who = format_html("the team {}", quoted(transfer.team)) if transfer.team else "a person"
            priority = transfer.priority.lower()
            return [told("transfer", words, who, priority, transfer.reason, tone="warn")]
    return []


def _end_tone(event: events.RunEnded) -> str:
    return "bad" if event.detail else "good" if event.reason == "finished" else ""

"""What a flow's steps did."""

from collections.abc import Mapping
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from skills.editor.narration.facts import Facts
from skills.editor.narration.line import Line, quoted, quoted_value, told
from skills.services import events
from skills.services.events import Event

_REPETITIONS = {
    "empty_message": "the message was empty",
    "old_button": "the button belonged to an earlier question",
    "side_question": "the customer asked about something else",
    "stray_secret": "the message looked like the answer to an earlier, secret question",
    "move": "the customer had not tried to answer",
    "other_values": "the message answered other questions",
    "half_of_day": "the time could be before or after noon",
    "resumed": "the customer came back to it",
}
_REFUSALS = {
    "too_many_visits": "it has been visited too often",
    "no_options": "it has no options to offer",
    "unreadable_value": "a value cannot be used",
    "bad_arguments": "the tool's arguments are not in order",
    "no_flow": "its flow cannot be started",
}
_SOURCES = {
    "unasked": "had been given already",
    "kept": "still holds after the correction",
}


def lines(event: Event, step: SafeString) -> list[Line]:
    match event:
        case events.StepEntered():
            return [told("right", "Went to {}.", step)]
        case events.AnswerAccepted():
            return [_answer(event, step)]
        case events.AnswerRejected():
            words = "The answer to {} was not accepted (attempt {})."
            return [told("close", words, step, event.attempt, tone="warn")]
        case events.AskedAgain():
            words = "Asked {} again, as {}. No attempt was counted."
            return [told("restart", words, step, _REPETITIONS[event.because])]
        case events.ButtonIgnored():
            return [told("restart", "Ignored the button, as its flow had ended.")]
        case events.StepRefused(detail=str()):
            words, why = "Could not do {}, as {}. <bdi>{}</bdi>", _REFUSALS[event.because]
            return [told("alert", words, step, why, event.detail, tone="warn")]
        case events.StepRefused():
            words = "Could not do {}, as {}."
            return [told("alert", words, step, _REFUSALS[event.because], tone="warn")]
        case events.BranchTaken(branch=None):
            return [told("condition", "At {}, no branch fitted, so took “otherwise”.", step)]
        case events.BranchTaken():
            return [told("condition", "At {}, took branch {}.", step, (event.branch or 0) + 1)]
        case events.ToolCalled():
            sentence = format_html("At {}, called the tool {}.", step, quoted(event.tool))
            return [Line("tool_call", sentence, folded=(Facts.of("Sent", event.arguments),))]
        case events.ToolAnswered():
            return [_tool_answer(event)]
        case events.ValuesSet():
            return [told("set", "At {}, set {}.", step, _values(event.values) or "nothing")]
    return []


def _values(values: Mapping[str, Any]) -> SafeString:
    pairs = ((quoted(key), quoted_value(value)) for key, value in values.items())
    return format_html_join(", and ", "{} to {}", pairs)


def _answer(event: events.AnswerAccepted, step: SafeString) -> Line:
    value = quoted_value(event.value)
    if event.source == "remembered":
        return told("check", "Took the earlier {} as the answer to {}.", value, step, tone="good")
    if event.source:
        words = "Did not ask {}: {} {}."
        return told("check", words, step, value, _SOURCES[event.source], tone="good")
    if event.value is None:
        return told("right", "The customer skipped {}.", step)
    if event.prefilled_from is None:
        return told("check", "Took {} as the answer to {}.", value, step, tone="good")
    source = "in the message" if event.prefilled_from == "message" else "known already"
    return told("check", "Did not ask {}: {} was {}.", step, value, source, tone="good")


def _tool_answer(event: events.ToolAnswered) -> Line:
    status = "" if event.status is None else f" (status {event.status})"
    facts = quoted(event.tool), f"{event.milliseconds:,} ms{status}"
    result = (Facts.of("Received", event.body),)
    if event.error is None:
        return Line("check", format_html("{} answered in {}.", *facts), "good", result)
    sentence = format_html("{} failed after {}. <bdi>{}</bdi>", *facts, event.error)
    return Line("alert", sentence, "bad", result if event.body is not None else ())

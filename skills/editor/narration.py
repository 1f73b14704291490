"""A turn's events in plain words, for the transcript and the test chat."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, assert_never

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from skills.editor.labels import MOVES
from skills.services import events
from skills.services.events import Event
from skills.services.ranker import Match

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
    "condition_failed": "A value could not be compared",
    "step_limit": "Too many steps without a question",
    "interrupted": "A tool call was interrupted",
    "broken_definition": "A step could not be carried out",
}
_REPETITIONS = {
    "empty_message": "the message was empty",
    "old_button": "the button belonged to an earlier question",
    "side_question": "the customer asked about something else",
    "stray_secret": "the message looked like the answer to an earlier, secret question",
}
_REFUSALS = {
    "too_many_visits": "it has been visited too often",
    "no_options": "it has no options to offer",
    "unreadable_value": "a value cannot be compared",
    "bad_arguments": "the tool's arguments are not in order",
}
_DOUBTS = {
    "close": "several fitted about as well",
    "weak": "none fitted well enough",
    "negated": "the message may mean the opposite",
}
_VALUE_CHARS = 200
_MOST_FACTS = 200


@dataclass(frozen=True)
class Facts:
    """Data of any shape, as labelled rows."""

    title: str
    rows: list[tuple[str, str]]
    left_out: int

    @classmethod
    def of(cls, title: str, value: Any) -> "Facts":
        rows = list(_flattened(value, "")) if value not in (None, {}) else []
        return cls(title, rows[:_MOST_FACTS], max(0, len(rows) - _MOST_FACTS))


@dataclass(frozen=True)
class Line:
    icon: str
    sentence: SafeString  # with users' text escaped, and set apart for its direction
    tone: str = ""  # "good", "warn" or "bad"
    folded: tuple[Facts, ...] = ()


def narrate(happened: list[Event], step_names: Mapping[str, str] | None = None) -> list[Line]:
    """What the customer was told is left to the bubbles. A step with no name goes by its id."""
    lines = []
    for event, following in zip(happened, [*happened[1:], None], strict=False):
        if not _goes_without_saying(event, following):
            step_id = getattr(event, "step_id", "")
            lines += _lines(event, _quoted((step_names or {}).get(step_id) or step_id))
    return lines


def in_words(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | "" | []:
            return "(empty)"
        case dict():
            return ", ".join(f"{key}: {in_words(item)}" for key, item in value.items()) or "(empty)"
        case list():
            return ", ".join(map(in_words, value))
    return value if isinstance(value, str) else json.dumps(value)


def _goes_without_saying(event: Event, following: Event | None) -> bool:
    if isinstance(event, events.StepEntered):
        return getattr(following, "step_id", None) == event.step_id
    is_unmatched = isinstance(event, events.Matched) and not (event.matches or _misses(event))
    return is_unmatched and isinstance(following, events.Abstained | events.AnswerRejected)


def _lines(event: Event, step: SafeString) -> list[Line]:
    match event:
        case events.Said():
            return []
        case events.Matched():
            found = [_match(each, is_best=each is event.matches[0]) for each in event.matches]
            return (found or [_line("search", "No skill matched this message.")]) + _misses(event)
        case events.RuleFired():
            owner = _quoted(event.skill) if event.skill else "the specialist"
            cause = format_html(", because of {}", _quoted(*event.hits)) if event.hits else ""
            words = "Escalation rule {} of {} applied{}."
            return [_line("alert", words, event.rule + 1, owner, cause, tone="warn")]
        case events.RunStarted():
            words = "Started the flow {}, version {}."
            return [_line("flow", words, _quoted(event.skill), event.version)]
        case events.StepEntered():
            return [_line("right", "Went to {}.", step)]
        case events.AnswerAccepted():
            return [_answer(event, step)]
        case events.AnswerRejected():
            words = "The answer to {} was not accepted (attempt {})."
            return [_line("close", words, step, event.attempt, tone="warn")]
        case events.AskedAgain():
            words = "Asked {} again, as {}. No attempt was counted."
            return [_line("restart", words, step, _REPETITIONS[event.because])]
        case events.ButtonIgnored():
            return [_line("restart", "Ignored the button, as its flow had ended.")]
        case events.StepRefused(because="unreadable_value" | "bad_arguments"):
            words, why = "Could not do {}, as {}. <bdi>{}</bdi>", _REFUSALS[event.because]
            return [_line("alert", words, step, why, event.detail, tone="warn")]
        case events.StepRefused():
            words = "Could not do {}, as {}."
            return [_line("alert", words, step, _REFUSALS[event.because], tone="warn")]
        case events.BranchTaken(branch=None):
            return [_line("condition", "At {}, no branch fitted, so took “otherwise”.", step)]
        case events.BranchTaken():
            return [_line("condition", "At {}, took branch {}.", step, (event.branch or 0) + 1)]
        case events.ToolCalled():
            sentence = format_html("At {}, called the tool {}.", step, _quoted(event.tool))
            return [Line("tool_call", sentence, folded=(Facts.of("Sent", event.arguments),))]
        case events.ToolAnswered():
            return [_tool_answer(event)]
        case events.RunEnded():
            reason = END_REASONS[event.reason]
            words = "The flow {} is over: {}."
            reason = reason[0].lower() + reason[1:]
            return [_line("end", words, _quoted(event.skill), reason, tone=_end_tone(event))]
        case events.HandedOver(transfer=transfer):
            words = "Handed over to {}, with {} priority: <bdi>{}</bdi>"
            who = (
                format_html("the team {}", _quoted(transfer.team)) if transfer.team else "a person"
            )
            priority = transfer.priority.lower()
            return [_line("transfer", words, who, priority, transfer.reason, tone="warn")]
        case events.ValuesSet():
            return [_line("set", "At {}, set {}.", step, _values(event.values) or "nothing")]
        case events.MoveMade():
            return [_line("message", "Understood that the customer {}.", MOVES[event.move])]
        case events.Clarifying():
            words = "Asked which skill the customer means, as {}. Offered {}."
            return [_line("collect_input", words, _DOUBTS[event.because], _quoted(*event.skills))]
        case events.SkillChosen(skill=None):
            words = "The customer chose none of the skills offered for {}."
            return [_line("close", words, _value(event.text), tone="warn")]
        case events.SkillChosen():
            words, skill = "The customer chose {} for {}.", _quoted(event.skill or "")
            return [_line("check", words, skill, _value(event.text), tone="good")]
        case events.GuidanceGiven():
            return _guidance(event)
        case events.GuidanceCarried():
            words = "Kept the guidance of {} from an earlier message."
            return [_line("guidance", words, _quoted(*event.skills))]
        case events.Abstained():
            words = "No skill matched, so the assistant was told not to improvise."
            return [_line("search", words, tone="warn")]
        case events.AssemblerOff():
            return [_line("guidance", "Guidance is switched off, so the assistant got none.")]
        case events.Degraded():
            return [_line("alert", "Something went wrong. {}", event.cause, tone="bad")]
    assert_never(event)


def _match(match: Match, *, is_best: bool) -> Line:
    causes = [
        format_html("on {}", _quoted(*match.hits)) if match.hits else "",
        "by the intent that came with the message" if match.intent else "",
    ]
    why = format_html_join(" and ", "{}", ((cause,) for cause in causes if cause))
    opening = "Matched" if is_best else "Also matched"
    score = "" if match.score is None else f" (likeness {_percent(match.score)})"
    return _line("search", "{} {} {}{}.", opening, _quoted(match.skill), why or "by meaning", score)


def _misses(event: events.Matched) -> list[Line]:
    near = [(_quoted(miss.skill), _percent(miss.score or 0)) for miss in event.near_misses]
    told = [
        ("A counter-example stopped {}.", event.countered and _quoted(*event.countered)),
        ("Not close enough in meaning: {}.", format_html_join(", ", "{} ({})", near)),
    ]
    return [_line("search", words, what) for words, what in told if what]


def _percent(score: float) -> str:
    return f"{min(max(score, 0), 1):.0%}"


def _value(value: Any) -> SafeString:
    text = in_words(value)
    return _quoted(text if len(text) <= _VALUE_CHARS else f"{text[:_VALUE_CHARS]}…")


def _values(values: Mapping[str, Any]) -> SafeString:
    pairs = ((_quoted(key), _value(value)) for key, value in values.items())
    return format_html_join(", and ", "{} to {}", pairs)


def _answer(event: events.AnswerAccepted, step: SafeString) -> Line:
    value = _value(event.value)
    if event.prefilled_from is None:
        return _line("check", "Took {} as the answer to {}.", value, step, tone="good")
    source = "in the message" if event.prefilled_from == "message" else "known already"
    return _line("check", "Did not ask {}: {} was {}.", step, value, source, tone="good")


def _tool_answer(event: events.ToolAnswered) -> Line:
    status = "" if event.status is None else f" (status {event.status})"
    facts = _quoted(event.tool), f"{event.milliseconds:,} ms{status}"
    result = (Facts.of("Received", event.body),)
    if event.error is None:
        return Line("check", format_html("{} answered in {}.", *facts), "good", result)
    sentence = format_html("{} failed after {}. <bdi>{}</bdi>", *facts, event.error)
    return Line("alert", sentence, "bad", result if event.body is not None else ())


def _guidance(event: events.GuidanceGiven) -> list[Line]:
    told = [
        ("Gave the assistant the guidance of {}.", event.rendered, "good"),
        ("Left out {}, as the prompt had no room for it.", event.over_budget, "warn"),
    ]
    return [
        _line("guidance", words, _quoted(*slugs), tone=tone) for words, slugs, tone in told if slugs
    ]


def _end_tone(event: events.RunEnded) -> str:
    return "bad" if event.detail else "good" if event.reason == "finished" else ""


def _line(icon: str, words: str, *values: object, tone: str = "") -> Line:
    return Line(icon, format_html(words, *values) if values else SafeString(words), tone)


def _quoted(*texts: str) -> SafeString:
    return format_html_join(", ", "“<bdi>{}</bdi>”", ((text,) for text in texts))


def _flattened(value: Any, label: str) -> Iterator[tuple[str, str]]:
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(item, f"{label} / {key}" if label else str(key))
    else:
        yield label, in_words(value)

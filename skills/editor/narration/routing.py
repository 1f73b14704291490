"""Who took a message, and why."""

from django.utils.html import format_html, format_html_join

from skills.editor.labels import MOVES
from skills.editor.narration.line import Line, Named, percent, quoted, quoted_value, told
from skills.services import events
from skills.services.definition import MoveName
from skills.services.events import Event
from skills.services.ranker import Match

_DOUBTS = {
    "close": "several fitted about as well",
    "weak": "none fitted well enough",
    "negated": "the message may mean the opposite",
}


def lines(event: Event, move: MoveName | None, named: Named) -> list[Line]:
    match event:
        case events.Matched():
            found = [
                _match(each, named, is_best=each is event.matches[0]) for each in event.matches
            ]
            return (found or [told("search", "No skill matched this message.")]) + misses(
                event, named
            )
        case events.RuleFired():
            owner = named(event.skill) if event.skill else "the specialist"
            cause = _cause_of_rule(event.hits, move)
            words = "Escalation rule {} of {} applied{}."
            return [told("alert", words, event.rule + 1, owner, cause, tone="warn")]
        case events.Clarifying():
            words = "Asked which skill the customer means, as {}. Offered {}."
            return [told("collect_input", words, _DOUBTS[event.because], named(*event.skills))]
        case events.SkillChosen(skill=None):
            words = "The customer chose none of the skills offered for {}."
            return [told("close", words, quoted_value(event.text), tone="warn")]
        case events.SkillChosen():
            words, skill = "The customer chose {} for {}.", named(event.skill or "")
            return [told("check", words, skill, quoted_value(event.text), tone="good")]
        case events.GuidanceGiven():
            return _guidance(event, named)
        case events.GuidanceCarried():
            words = "Kept the guidance of {} from an earlier message."
            return [told("guidance", words, named(*event.skills))]
        case events.Abstained():
            words = "No skill matched, so the assistant was told not to improvise."
            return [told("search", words, tone="warn")]
        case events.AssemblerOff():
            return [told("guidance", "Guidance is switched off, so the assistant got none.")]
        case events.Degraded():
            return [told("alert", "Something went wrong. {}", event.cause, tone="bad")]
    return []


def _cause_of_rule(hits: list[str], move: MoveName | None) -> str:
    if move and move in hits:
        return f", because the customer {MOVES[move]}"
    return format_html(", because of {}", quoted(*hits)) if hits else ""


def _match(match: Match, named: Named, *, is_best: bool) -> Line:
    causes = [
        format_html("on {}", quoted(*match.hits)) if match.hits else "",
        "by the intent that came with the message" if match.intent else "",
    ]
    why = format_html_join(" and ", "{}", ((cause,) for cause in causes if cause))
    opening = "Matched" if is_best else "Also matched"
    score = "" if match.score is None else f" (likeness {percent(match.score)})"
    return told("search", "{} {} {}{}.", opening, named(match.skill), why or "by meaning", score)


def misses(event: events.Matched, named: Named) -> list[Line]:
    near = [(named(miss.skill), percent(miss.score or 0)) for miss in event.near_misses]
    findings = [
        ("A counter-example stopped {}.", event.countered and named(*event.countered)),
        ("The message says not to use {}.", event.negated and named(*event.negated)),
        ("Not close enough in meaning: {}.", format_html_join(", ", "{} ({})", near)),
    ]
    return [told("search", words, what) for words, what in findings if what]


def _guidance(event: events.GuidanceGiven, named: Named) -> list[Line]:
    findings = [
        ("Gave the assistant the guidance of {}.", event.rendered, "good"),
        ("Left out {}, as the prompt had no room for it.", event.over_budget, "warn"),
    ]
    return [
        told("guidance", words, named(*slugs), tone=tone)
        for words, slugs, tone in findings
        if slugs
    ]

"""How the engine wrote its own reply: the classifier, the articles and the language model."""

from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from skills.editor.labels import MOVES
from skills.editor.narration.facts import Facts
from skills.editor.narration.line import Line, Named, Quote, percent, quoted, quoted_value, told
from skills.services import events
from skills.services.brain.calls import Attempt
from skills.services.events import Event

_CLASSIFIERS = {"local": "Classified the message", "model": "The model classified the message"}
_PURPOSES = {
    "classify": "to classify the message",
    "decide": "what the message meant",
    "generate": "to write the reply",
}
_AUTHORS = {
    "model": ("The model wrote the reply, and it passed the checks.", "good"),
    "answer": ("Replied with the skill's answer.", "good"),
    "article": ("Replied with the best passage.", "good"),
    "phrase": ("Replied with a standard phrase.", ""),
    "not_sure": ("Had no answer and no article to reply with, and said so.", "warn"),
}


def lines(event: Event, named: Named) -> list[Line]:
    match event:
        case events.Classified():
            found = format_html_join(
                ", ", "{} {}", ((k, quoted(v)) for k, v in event.found.items())
            )
            return [told("tag", "{}: {}.", _CLASSIFIERS[event.by], found)]
        case events.ArticlesSearched():
            return [_search(event)]
        case events.ModelCalled():
            return _model_call(event)
        case events.ModelDecided():
            return _decision(event.decision, named)
        case events.ModelToolCalled():
            return [_tool_call(event)]
        case events.ModelToolRefused():
            words = "Refused the model's call of {}. <bdi>{}</bdi>"
            return [told("close", words, quoted(event.tool), event.because, tone="warn")]
        case events.ModelToolProposed():
            words = "The model asked for {}, which changes something, so the customer was asked."
            sentence = format_html(words, quoted(event.tool))
            return [Line("collect_input", sentence, "", (Facts.of("To send", event.arguments),))]
        case events.ProposalAnswered(is_accepted=True):
            words = "The customer agreed to the call of {}."
            return [told("check", words, quoted(event.tool), tone="good")]
        case events.ProposalAnswered():
            return [told("close", "The call of {} was not made.", quoted(event.tool))]
        case events.DraftRefused():
            reasons = format_html_join(" ", "<bdi>{}</bdi>", ((each,) for each in event.reasons))
            sentence = format_html("Refused the model's draft. {}", reasons)
            return [Line("close", sentence, "warn", quotes=(Quote("The draft", event.draft),))]
        case events.Replied():
            words, tone = _AUTHORS[event.by]
            return [told("message", words, tone=tone)]
    return []


def lack_of_answers(event: Event, happened: list[Event]) -> list[Line]:
    """Why guidance that matched did not give a plain reply."""
    if not (isinstance(event, events.Replied) and event.by in ("article", "not_sure")):
        return []
    given = (each.rendered for each in happened if isinstance(each, events.GuidanceGiven))
    is_carried = any(isinstance(each, events.GuidanceCarried) for each in happened)
    if is_carried or not (slugs := next(given, None)):
        return []
    return [
        told("guidance", "There is no answer for customers in {}.", quoted(*slugs), tone="warn")
    ]


def _search(event: events.ArticlesSearched) -> Line:
    if not event.results:
        titles = [each.title for each in event.near_misses]
        near = format_html(" Nearest: {}.", quoted(*titles)) if titles else ""
        return told("search", "No article was close enough.{}", near)
    scored = ((quoted(each.source.title), percent(each.score)) for each in event.results)
    sentence = format_html("Found passages in {}.", format_html_join(", ", "{} ({})", scored))
    passages = tuple(Quote(each.source.title, each.text) for each in event.results)
    return Line("search", sentence, quotes=passages)


def _model_call(event: events.ModelCalled) -> list[Line]:
    """A line for each request. The first one holds the prompt."""
    purpose = _PURPOSES[event.purpose]
    prompt = (Quote("The prompt", event.system),) if event.system else ()
    if not event.attempts:
        words = "Could not ask the model {}. <bdi>{}</bdi>"
        return [Line("alert", format_html(words, purpose, event.error or ""), "bad", (), prompt)]
    return [
        Line(
            "alert" if attempt.error else "model",
            _attempt(attempt, purpose),
            "bad" if attempt.error else "",
            quotes=prompt if attempt is event.attempts[0] else (),
        )
        for attempt in event.attempts
    ]


def _attempt(attempt: Attempt, purpose: str) -> SafeString:
    counts = (attempt.input_tokens, "in"), (attempt.output_tokens, "out")
    tokens = " and ".join(f"{count:,} {way}" for count, way in counts if count is not None)
    cost = f"{attempt.milliseconds:,} ms" + (f"; tokens: {tokens}" if tokens else "")
    asked = format_html("Asked {} {} ({})", quoted(attempt.model), purpose, cost)
    if attempt.error:
        return format_html("{}, but it failed. <bdi>{}</bdi>", asked, attempt.error)
    return format_html("{}.", asked)


def _decision(decision: dict[str, Any], named: Named) -> list[Line]:
    if "hand_over" in decision:
        return [told("model", "The model asked for a person.")]
    found: list[str] = [
        format_html("{} answers {}", quoted_value(each["quote"]), quoted(each["question"]))
        for each in decision.get("answers", ())
    ]
    if skill := decision.get("skill"):
        found.append(format_html("the skill {} fits", named(skill)))
    if move := MOVES.get(decision.get("move", "")):
        found.append(f"the customer {move}")
    if not found:
        return [told("model", "The model found nothing that the rules had missed.")]
    parts = format_html_join(", and that ", "{}", ((each,) for each in found))
    return [told("model", "The model said that {}.", parts)]


def _tool_call(event: events.ModelToolCalled) -> Line:
    status = "" if event.status is None else f" (status {event.status})"
    facts = quoted(event.tool), f"{event.milliseconds:,} ms{status}"
    data = Facts.of("Sent", event.arguments), Facts.of("Received", event.body)
    if event.error is None:
        words = "The model called the tool {}, which answered in {}."
        return Line("tool_call", format_html(words, *facts), "good", data)
    words = "The model called the tool {}, which failed after {}. <bdi>{}</bdi>"
    return Line("alert", format_html(words, *facts, event.error), "bad", data)

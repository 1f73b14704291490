"""What a customer does besides answering, and what the engine asks of its own accord."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from skills.editor.labels import MOVES
from skills.editor.narration.line import Line, quoted, quoted_value, told
from skills.services import events
from skills.services.events import Event

_FOLLOW_UPS = {
    "confirm": "Asked the customer to confirm the values that were taken without asking.",
    "change": "Asked what the customer wants to change.",
    "which": "Asked which question a value belongs to, as it fits several.",
    "remembered": "Asked whether an earlier answer holds again.",
}
_OFFERS = {"person": "to hand over to a person", "resume": "to go back to the paused flow"}
_REFUSALS = {
    "too_late": "a tool had already acted",
    "not_correctable": "the customer may not change it",
}


def lines(event: Event, step: SafeString) -> list[Line]:
    match event:
        case events.MoveMade():
            return [told("message", "Understood that the customer {}.", MOVES[event.move])]
        case events.ValueNoted(is_correction=True):
            words = "The customer corrected {} to {}."
            return [told("restart", words, quoted(event.key), quoted_value(event.value))]
        case events.ValueNoted():
            words = "Noted {} for {}, which had not been asked for."
            return [told("plus", words, quoted_value(event.value), quoted(event.key))]
        case events.WentBack():
            kept = format_html(", keeping {}", quoted(*event.kept)) if event.kept else ""
            return [told("restart", "Went back to {}{}.", step, kept)]
        case events.CorrectionRefused():
            what = quoted(event.key) if event.key else "anything"
            words = "Did not change {}, as {}."
            return [told("close", words, what, _REFUSALS[event.because], tone="warn")]
        case events.FollowUpAsked():
            return [told("collect_input", _FOLLOW_UPS[event.kind])]
        case events.ValuesConfirmed():
            return [told("check", "The customer confirmed the values.", tone="good")]
        case events.OfferMade():
            return [told("collect_input", "Offered {}.", _OFFERS[event.offer])]
        case events.OfferAnswered():
            icon, verb = ("check", "accepted") if event.is_accepted else ("close", "declined")
            return [told(icon, "The customer {} the offer {}.", verb, _OFFERS[event.offer])]
    return []

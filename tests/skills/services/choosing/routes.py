"""Routes a message through the pure engine, with examples fitted on the spot."""

from dataclasses import replace
from uuid import uuid4

from skills.services import events, routing
from skills.services.flow.thread import Memory
from skills.services.flow.turn_context import TurnContext
from skills.services.matcher.meaning.fitting import fit
from skills.services.matcher.meaning.matcher import MeaningMatcher
from skills.services.matcher.meaning.rows import rows_of
from skills.services.message import Message
from skills.services.outcome import Outcome
from tests.definitions import ask
from tests.skills.services.chat import NOW, catalog_with


def a_flow(title=None, *, priority=0, rules=(), **trigger):
    fields = {"title": title, "priority": priority, "escalation_rules": list(rules)}
    return {"name": "Flow", "trigger": trigger, "steps": [ask("a")], **fields}


def some_guidance(title=None, **trigger):
    return {"name": "Guidance", "title": title, "trigger": trigger, "instructions": "Help."}


def fitted(skills, encoder=None, **settings):
    catalog = catalog_with(skills, **settings)
    triggers = {id_: skill.definition.trigger for id_, skill in catalog.skills.items()}
    rows = rows_of(triggers)
    vectors = {row.text: encoder.encode(row.text) for row in rows} if encoder else {}
    strictness = catalog.settings.match_by_meaning
    matcher = MeaningMatcher(fit(rows, encoder, vectors), encoder, strictness, triggers)
    return replace(catalog, meaning=matcher)


def begun(catalog, text, *, move=None, carrying=(), **fields):
    turn_context = TurnContext(uuid4(), Message(text=text, **fields), "en", NOW, catalog.settings)
    outcome = Outcome(turn_context, earlier=Memory(guidance=[f"id-{slug}" for slug in carrying]))
    return outcome.with_events(events.MoveMade(move=move)) if move else outcome


def routed(catalog, text, run=None, **fields):
    route = routing.route(catalog, begun(catalog, text, **fields), run)
    assert not route.outcome.degraded
    return route


def where(catalog, text, run=None, **fields):
    """Such as "flow cancel", or "close cancel track" for a question."""
    route = routed(catalog, text, run, **fields)
    doubts = [asking.because for asking in route.outcome.all(events.Clarifying)]
    assert bool(doubts) == (route.destination == "clarify")
    return " ".join([*(doubts or [route.destination]), *(skill.slug for skill in route.skills)])

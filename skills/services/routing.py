"""Decides who takes a message, and guides the host's model.

Matching and rendering fail open: a fault becomes an event of the turn, and is not raised.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from skills.services import events, limits
from skills.services.assembler import Guidance, assemble
from skills.services.catalog import Catalog, LiveSkill
from skills.services.flow.conditions import first_unmet
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.matcher import Evidence
from skills.services.message import HostLayers
from skills.services.outcome import Outcome
from skills.services.ranker import Match, rank
from skills.services.rules.escalation import escalate
from skills.services.text.normalising import bare

logger = logging.getLogger(__name__)

Destination = Literal["flow", "transfer", "generate", "clarify"]
OVER_BUDGET = events.Degraded(cause="The prompt had no room for every skill.")


@dataclass(frozen=True)
class Route:
    destination: Destination
    skills: list[LiveSkill]  # the best first
    outcome: Outcome  # with the events that explain the route
    # The message surely asks for the first skill, and does more than mention its subject.
    is_clear: bool = False


def route(catalog: Catalog, outcome: Outcome, run: Run | None = None) -> Route:
    """The only routing, for live turns and previews alike. `run` has no use for the message."""
    outcome = match(catalog, outcome, except_skill_id=run.skill.id if run else None)
    skills = [catalog.skills[each.skill_id] for each in outcome.matches]
    if not skills and (skills := _carried_skills(catalog, outcome)):
        outcome = outcome.with_events(events.GuidanceCarried(skills=[each.slug for each in skills]))
    is_clear = any(
        best.intent or (best.score or 0) >= 0.6 or (best.hits and len(text.split()) <= 6)
        for best in outcome.matches[:1]
        for text in [outcome.turn_context.message.text]
    )
    return _to(skills, outcome, run, is_clear=is_clear)


def chosen(catalog: Catalog, outcome: Outcome, skill: LiveSkill) -> Route:
    """To a skill that the customer picked. The outcome's message is the one asked about."""
    return _to([skill], outcome, None, is_clear=True)


def _to(skills: list[LiveSkill], outcome: Outcome, run: Run | None, *, is_clear: bool) -> Route:
    if fired := escalate([None, *skills], outcome.turn_context, run):
        return Route("transfer", skills, outcome.with_events(*fired), is_clear)
    is_flow = bool(skills) and skills[0].definition.kind == "flow"
    return Route("flow" if is_flow else "generate", skills, outcome, is_clear)


def match(catalog: Catalog, outcome: Outcome, except_skill_id: str | None = None) -> Outcome:
    """Note the ranked matches; or, if matching fails, that it did, and no matches at all."""
    if catalog.failed:
        return outcome.with_events(events.Degraded(cause="The skills could not be loaded."))
    message = outcome.turn_context.message
    outcome, by_meaning = _by_meaning(catalog, outcome)
    try:
        by_words = catalog.matcher.match(message.text, message.intent)
        found = {**by_meaning} | {
            id_: evidence._replace(score=by_meaning[id_].score) if id_ in by_meaning else evidence
            for id_, evidence in by_words.items()
        }
        found.pop(except_skill_id or "", None)
        return outcome.with_events(_classified(catalog, outcome.turn_context, found))
    except Exception:
        logger.exception("Matching failed")
        return outcome.with_events(events.Degraded(cause="Matching failed."))


def _by_meaning(catalog: Catalog, outcome: Outcome) -> tuple[Outcome, Mapping[str, Evidence]]:
    if not catalog.is_meaning_broken:
        try:
            message = outcome.turn_context.message
            return outcome, catalog.meaning.match(message.text, None) if catalog.meaning else {}
        except Exception:
            logger.exception("Matching by meaning failed")
    return outcome.with_events(events.Degraded(cause="Matching by meaning failed.")), {}


def _classified(
    catalog: Catalog, turn_context: TurnContext, found: Mapping[str, Evidence]
) -> events.Matched:
    scope, text = turn_context.scope(None, "classification"), bare(turn_context.message.text)
    matches, countered, unmet = [], [], {}
    near_misses: list[Match] = []
    for skill_id, evidence in found.items():
        skill = catalog.skills[skill_id]
        # A model can set aside guidance that does not fit, but a flow holds the customer.
        if evidence.is_weak and skill.definition.kind == "flow":
            evidence = evidence._replace(matched=False)
        if len(near_misses) == limits.NEAR_MISSES and not (evidence.matched or evidence.countered):
            continue
        definition, trigger = skill.definition, skill.definition.trigger
        is_consulted = turn_context.settings.prompt_assembler_enabled or definition.kind == "flow"
        if not is_consulted:
            continue
        if (failed := first_unmet(trigger.conditions, scope)) is not None:
            if evidence.matched:
                unmet[skill.slug] = failed
        elif evidence.countered or text in trigger.bare_counter_examples:
            countered.append(skill.slug)
        elif evidence.matched:
            matches.append((skill, evidence))
        else:
            near_misses.append(Match.of(skill, evidence))
    return events.Matched(
        matches=rank(matches),
        near_misses=near_misses,
        countered=countered,
        unmet=unmet,
        by_meaning=catalog.meaning is not None,
    )


def _carried_skills(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
    """The guidance that still applies to a follow-up which matches nothing."""
    settings, memory = catalog.settings, outcome.earlier
    may_carry = settings.prompt_assembler_enabled and outcome.all(events.Matched)
    if not may_carry or memory.turns_carried >= settings.guidance_carry_turns:
        return []
    live = filter(None, map(catalog.skills.get, memory.guidance))
    countered = outcome.all(events.Matched)[0].countered
    return [
        each for each in live if each.definition.kind == "guidance" and each.slug not in countered
    ]


def guide(catalog: Catalog, route: Route, open_question: str | None = None) -> Outcome:
    """Render the route's guidance into the prompt, or the instruction not to improvise.

    `open_question` is a flow's, as the customer saw it, if the message is a side question.
    """
    outcome, turn_context = route.outcome, route.outcome.turn_context
    if not turn_context.settings.prompt_assembler_enabled:
        return replace(outcome.with_events(events.AssemblerOff()), guidance=Guidance())
    taken = [] if route.destination == "clarify" else route.skills
    skills = [skill for skill in taken if skill.definition.kind == "guidance"]
    # Abstaining says that no skill fits, which is not known if matching failed.
    abstain = route.destination == "generate" and not skills and bool(outcome.all(events.Matched))
    try:
        guidance = assemble(
            skills,
            abstain=abstain,
            carried=bool(outcome.all(events.GuidanceCarried)),
            open_question=open_question,
            host=turn_context.message.layers or HostLayers(),
            language=turn_context.language,
            settings=turn_context.settings,
            tools=catalog.tools,
        )
    except Exception:
        logger.exception("Rendering failed")
        outcome = outcome.with_events(events.Degraded(cause="Rendering failed."))
        return replace(outcome, guidance=Guidance())
    if abstain:
        outcome = outcome.with_events(events.Abstained())
    elif skills:
        slugs, kept = [skill.slug for skill in skills], len(guidance.source_refs)
        outcome = outcome.with_events(
            events.GuidanceGiven(rendered=slugs[:kept], over_budget=slugs[kept:])
        )
        if slugs[kept:]:
            outcome = outcome.with_events(OVER_BUDGET)
    return replace(outcome, guidance=guidance)

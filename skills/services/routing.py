"""Matching a message and guiding the host's model. Both fail open: a fault is noted, not raised."""

import logging
from collections.abc import Mapping
from dataclasses import replace

from skills.services import events, limits
from skills.services.assembler import Guidance, assemble
from skills.services.catalog import Catalog, LiveSkill
from skills.services.flow.conditions import first_unmet
from skills.services.flow.turn_context import TurnContext
from skills.services.matcher import Evidence
from skills.services.message import HostLayers
from skills.services.outcome import Outcome
from skills.services.ranker import Match, rank
from skills.services.text.normalising import bare

logger = logging.getLogger(__name__)

OVER_BUDGET = events.Degraded(cause="The prompt had no room for every skill.")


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
        return outcome.with_events(_sorted_out(catalog, outcome.turn_context, found))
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


def _sorted_out(
    catalog: Catalog, turn_context: TurnContext, found: Mapping[str, Evidence]
) -> events.Matched:
    scope = text = None  # most skills need neither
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
        if trigger.conditions and scope is None:
            scope = turn_context.scope(None, "classification")
        if trigger.counter_examples and text is None:
            text = bare(turn_context.message.text)
        if scope and (failed := first_unmet(trigger.conditions, scope)) is not None:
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


def matched_skills(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
    return [catalog.skills[each.skill_id] for each in outcome.matches]


def carried_skills(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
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


def guide(
    catalog: Catalog, outcome: Outcome, skills: list[LiveSkill], *, may_abstain: bool = True
) -> Outcome:
    """Render the guidance among `skills`, or the abstain posture, into the prompt."""
    turn_context = outcome.turn_context
    if not turn_context.settings.prompt_assembler_enabled:
        return replace(outcome.with_events(events.AssemblerOff()), guidance=Guidance())
    skills = [skill for skill in skills if skill.definition.kind == "guidance"]
    # Abstaining says that no skill fits, which is not known if matching failed.
    abstain = may_abstain and not skills and bool(outcome.all(events.Matched))
    try:
        guidance = assemble(
            skills,
            abstain=abstain,
            carried=bool(outcome.all(events.GuidanceCarried)),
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

"""Matching a message and guiding the host's model. Both fail open: a fault is noted, not raised."""

import logging
from dataclasses import replace

from skills.services import events
from skills.services.assembler import Guidance, assemble
from skills.services.catalog import Catalog, LiveSkill
from skills.services.conditions import all_hold
from skills.services.message import HostLayers
from skills.services.outcome import Outcome
from skills.services.ranker import rank

logger = logging.getLogger(__name__)


def match(catalog: Catalog, outcome: Outcome, except_skill_id: str | None = None) -> Outcome:
    """Note the ranked matches; or, if matching fails, that it did, and no matches at all."""
    if catalog.failed:
        return outcome.noting(events.Degraded(cause="The skills could not be loaded."))
    moment = outcome.moment
    scope = moment.scope(None, "classification")
    try:
        found = catalog.matcher.match(moment.message.text, moment.message.intent)
        matches = rank(
            (skill, evidence)
            for skill_id, evidence in found.items()
            if skill_id != except_skill_id
            if (skill := catalog.skills[skill_id]).definition.kind == "flow"
            or moment.settings.prompt_assembler_enabled
            if all_hold(skill.definition.trigger.conditions, scope)
        )
    except Exception:
        logger.exception("Matching failed")
        return outcome.noting(events.Degraded(cause="Matching failed."))
    return outcome.noting(events.Matched(matches=matches))


def matched_skills(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
    return [catalog.skills[each.skill_id] for each in outcome.matches]


def carried_skills(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
    """The guidance that still applies to a follow-up which matches nothing."""
    settings, memory = catalog.settings, outcome.earlier
    may_carry = settings.prompt_assembler_enabled and outcome.all(events.Matched)
    if not may_carry or memory.turns_carried >= settings.guidance_carry_turns:
        return []
    live = filter(None, map(catalog.skills.get, memory.guidance))
    return [skill for skill in live if skill.definition.kind == "guidance"]


def guide(
    catalog: Catalog, outcome: Outcome, skills: list[LiveSkill], *, may_abstain: bool = True
) -> Outcome:
    """Render the guidance among `skills`, or the abstain posture, into the prompt."""
    moment = outcome.moment
    if not moment.settings.prompt_assembler_enabled:
        return replace(outcome.noting(events.AssemblerOff()), guidance=Guidance())
    skills = [skill for skill in skills if skill.definition.kind == "guidance"]
    # Abstaining says that no skill fits, which is not known if matching failed.
    abstain = may_abstain and not skills and bool(outcome.all(events.Matched))
    try:
        guidance = assemble(
            skills,
            abstain=abstain,
            host=moment.message.layers or HostLayers(),
            language=moment.language,
            settings=moment.settings,
            tools=catalog.tools,
        )
    except Exception:
        logger.exception("Rendering failed")
        outcome = outcome.noting(events.Degraded(cause="Rendering failed."))
        return replace(outcome, guidance=Guidance())
    if abstain:
        outcome = outcome.noting(events.Abstained())
    elif skills:
        slugs, kept = [skill.slug for skill in skills], len(guidance.source_refs)
        outcome = outcome.noting(
            events.GuidanceGiven(rendered=slugs[:kept], over_budget=slugs[kept:])
        )
    return replace(outcome, guidance=guidance)

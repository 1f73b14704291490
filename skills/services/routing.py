"""Decides who takes a message, and guides the host's model.

Matching and rendering fail open: a fault becomes an event of the turn, and is not raised.
"""

import logging
from dataclasses import dataclass, replace
from typing import Literal

from skills.services import events
from skills.services.assembler import Guidance, assemble
from skills.services.catalog import Catalog, LiveSkill
from skills.services.choosing.candidates import Candidates, candidates_for
from skills.services.choosing.doubt import Unsure, doubt_about, is_clear, without_needless_question
from skills.services.flow.run import Run
from skills.services.message import HostLayers
from skills.services.outcome import Outcome
from skills.services.rules.escalation import escalate
from skills.services.text.normalising import bare

logger = logging.getLogger(__name__)

Destination = Literal["flow", "transfer", "generate", "clarify"]
OVER_BUDGET = events.Degraded(cause="The prompt had no room for every skill.")
_NARROW_MISS = 0.08  # below the threshold
_SLIGHT_CHARS = 4
_PASSAGES = 3


@dataclass(frozen=True)
class Route:
    destination: Destination
    skills: list[LiveSkill]  # the best first
    outcome: Outcome  # with the events that explain the route
    # The message surely asks for the first skill, and does more than mention its subject.
    is_clear: bool = False


def route(catalog: Catalog, outcome: Outcome, run: Run | None = None) -> Route:
    """The only routing, for live turns and previews alike. `run` has no use for the message.

    Inside a run nothing is asked, and a flow that would be asked about is not started.
    """
    outcome, found = _find(catalog, outcome, run)
    if found is None:
        return _to([], outcome, run)
    if not (run or outcome.move):
        found = without_needless_question(found)
    unsure = doubt_about(found)
    if run and unsure:
        found = found.without_flows()
    outcome = outcome.with_events(found.event)
    skills = [each.skill for each in found.matches]
    carried = [] if skills else _carried_skills(catalog, outcome, found)
    is_asked = unsure and not run and _is_worth_asking(unsure, found, carried, outcome)
    is_faint = unsure is None or (unsure.because == "weak" and not skills)
    if (is_faint or not is_asked) and _destination(skills) == "generate":
        outcome = _with_passages(catalog, outcome)
        is_asked = is_asked and not outcome.passages  # an answer beats a question about a guess
    if carried and not is_asked:
        skills = carried
        outcome = outcome.with_events(events.GuidanceCarried(skills=[each.slug for each in skills]))
    # A rule is no less urgent because its skill is negated, or in doubt.
    negated = [each.skill for each in found.negated if each.evidence.matched]
    if transfer := _escalated([*skills, *negated], outcome, run):
        return transfer
    if unsure and is_asked:
        asking = events.Clarifying(skills=[s.slug for s in unsure.skills], because=unsure.because)
        return Route("clarify", unsure.skills, outcome.with_events(asking))
    text = outcome.turn_context.message.text
    is_sure = bool(found.matches) and not unsure and is_clear(found.matches[0], text)
    return Route(_destination(skills), skills, outcome, is_sure)


def chosen(catalog: Catalog, outcome: Outcome, skill: LiveSkill) -> Route:
    """To a skill that the customer picked. The outcome's message is the one asked about."""
    outcome = outcome if skill.definition.kind == "flow" else _with_passages(catalog, outcome)
    return replace(_to([skill], outcome), is_clear=True)


def none_chosen(catalog: Catalog, outcome: Outcome) -> Route:
    """For "none of these": no skill fits the message that was asked about."""
    return _to([], _with_passages(catalog, outcome.with_events(events.Matched(matches=[]))))


def _find(catalog: Catalog, outcome: Outcome, run: Run | None) -> tuple[Outcome, Candidates | None]:
    """No candidates if matching failed, which is not the same as finding none."""
    if catalog.failed:
        return outcome.with_events(events.Degraded(cause="The skills could not be loaded.")), None
    try:
        found = candidates_for(catalog, outcome.turn_context, run.skill.id if run else None)
    except Exception:
        logger.exception("Matching failed")
        return outcome.with_events(events.Degraded(cause="Matching failed.")), None
    if found.is_meaning_broken:
        outcome = outcome.with_events(events.Degraded(cause="Matching by meaning failed."))
    return outcome, found


def _with_passages(catalog: Catalog, outcome: Outcome) -> Outcome:
    """A host that sends a `kb` layer has done its own search."""
    turn_context, message = outcome.turn_context, outcome.turn_context.message
    is_given = message.layers and message.layers.kb and message.layers.kb.text.strip()
    is_wanted = turn_context.settings.uses_guidance and not (is_given or outcome.move)
    if not (catalog.knowledge and is_wanted and bare(message.text)):
        return outcome
    if outcome.all(events.ArticlesSearched):
        return outcome
    try:
        found = catalog.knowledge.search(message.text, turn_context.language)
    except Exception:
        logger.exception("Searching the articles failed")
        return outcome.with_events(events.Degraded(cause="Searching the articles failed."))
    results, near_misses = found.results[:_PASSAGES], [each.source for each in found.near_misses]
    return outcome.with_events(events.ArticlesSearched(results=results, near_misses=near_misses))


def _to(skills: list[LiveSkill], outcome: Outcome, run: Run | None = None) -> Route:
    return _escalated(skills, outcome, run) or Route(_destination(skills), skills, outcome)


def _escalated(skills: list[LiveSkill], outcome: Outcome, run: Run | None) -> Route | None:
    fired = escalate([None, *skills], outcome.turn_context, run, move=outcome.move)
    return Route("transfer", skills, outcome.with_events(*fired)) if fired else None


def _destination(skills: list[LiveSkill]) -> Destination:
    return "flow" if skills and skills[0].definition.kind == "flow" else "generate"


def _is_worth_asking(
    unsure: Unsure, found: Candidates, carried: list[LiveSkill], outcome: Outcome
) -> bool:
    """Small talk and follow-ups are often faintly like some skill, and seldom for it."""
    if outcome.move not in (None, "cancel"):
        return bool(found.matches)
    is_slight = len(bare(outcome.turn_context.message.text)) <= _SLIGHT_CHARS
    if unsure.because != "weak" or not (carried or outcome.move or is_slight):
        return True
    best = found.near_misses[0]
    return best.skill not in carried and best.evidence.margin >= -_NARROW_MISS


def _carried_skills(catalog: Catalog, outcome: Outcome, found: Candidates) -> list[LiveSkill]:
    """The guidance that still applies to a follow-up which matches nothing."""
    settings, memory = catalog.settings, outcome.earlier
    if not settings.uses_guidance or memory.turns_carried >= settings.guidance_carry_turns:
        return []
    live = filter(None, map(catalog.skills.get, memory.guidance))
    return [
        each
        for each in live
        if each.definition.kind == "guidance" and each.slug not in found.countered
    ]


def guide(catalog: Catalog, route: Route, open_question: str | None = None) -> Outcome:
    """Render the route's guidance into the prompt, or the instruction not to improvise.

    `open_question` is a flow's, as the customer saw it, if the message is a side question.
    """
    outcome, turn_context = route.outcome, route.outcome.turn_context
    if not turn_context.settings.uses_guidance:
        return replace(outcome.with_events(events.AssemblerOff()), guidance=Guidance())
    taken = [] if route.destination == "clarify" else route.skills
    skills = [skill for skill in taken if skill.definition.kind == "guidance"]
    # Abstaining says that no skill fits, which is not known if matching failed.
    is_unanswered = route.destination == "generate" and not (skills or outcome.passages)
    abstain = is_unanswered and bool(outcome.all(events.Matched))
    try:
        guidance = assemble(
            skills,
            abstain=abstain,
            carried=bool(outcome.all(events.GuidanceCarried)),
            open_question=open_question,
            passages=outcome.passages,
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

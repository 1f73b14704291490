"""The skills that a message may be for, once conditions and counter-examples have had their say."""

import logging
from dataclasses import dataclass, field, replace

from skills.services import events, limits
from skills.services.catalog import Catalog
from skills.services.choosing.negation import Found, with_negation
from skills.services.choosing.phrasing import negation_in
from skills.services.flow.conditions import first_unmet
from skills.services.flow.turn_context import TurnContext
from skills.services.ranker import Candidate, Match, in_order, rank
from skills.services.text.normalising import bare

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidates:
    """Each list has the best first."""

    matches: list[Candidate] = field(default_factory=list)
    near_misses: list[Candidate] = field(default_factory=list)
    negated: list[Candidate] = field(default_factory=list)
    countered: list[str] = field(default_factory=list)  # slugs
    unmet: dict[str, int] = field(default_factory=dict)
    by_meaning: bool = False
    is_meaning_broken: bool = False

    def without_flows(self) -> "Candidates":
        """Flows that matched become near misses."""
        flows = [each for each in self.matches if each.skill.definition.kind == "flow"]
        guidance = [each for each in self.matches if each.skill.definition.kind == "guidance"]
        return replace(self, matches=guidance, near_misses=[*flows, *self.near_misses])

    @property
    def event(self) -> events.Matched:
        return events.Matched(
            matches=rank(self.matches),
            near_misses=[Match.of(*each) for each in self.near_misses[: limits.NEAR_MISSES]],
            negated=[each.skill.slug for each in self.negated],
            countered=self.countered,
            unmet=self.unmet,
            by_meaning=self.by_meaning,
        )


def candidates_for(
    catalog: Catalog, turn_context: TurnContext, except_skill_id: str | None = None
) -> Candidates:
    message, finder = turn_context.message, _Finder(catalog, catalog.is_meaning_broken)
    found = finder.find(message.text, message.intent)
    is_for_any = any(each.fits_at_all for each in found.values())
    if is_for_any and (negation := negation_in(message.text)):
        found = with_negation(found, negation, finder.find, catalog.skills)
    others = {id_: evidence for id_, evidence in found.items() if id_ != except_skill_id}
    return _classified(catalog, turn_context, others, finder.is_meaning_broken)


@dataclass
class _Finder:
    """Both matchers as one. Keywords go on working if matching by meaning fails."""

    catalog: Catalog
    is_meaning_broken: bool

    def find(self, text: str, intent: str | None = None) -> Found:
        found = dict(self._by_meaning(text))
        for id_, by_words in self.catalog.matcher.match(text, intent).items():
            found[id_] = by_words.with_score_of(found[id_]) if id_ in found else by_words
        return found

    def _by_meaning(self, text: str) -> Found:
        if self.catalog.meaning and not self.is_meaning_broken:
            try:
                return self.catalog.meaning.match(text, None)
            except Exception:
                logger.exception("Matching by meaning failed")
                self.is_meaning_broken = True
        return {}


def _classified(
    catalog: Catalog, turn_context: TurnContext, found: Found, is_meaning_broken: bool
) -> Candidates:
    scope, text = turn_context.scope(None, "classification"), bare(turn_context.message.text)
    matches, near_misses, negated, countered, unmet = [], [], [], [], {}
    for skill_id, evidence in found.items():
        skill = catalog.skills[skill_id]
        definition, trigger = skill.definition, skill.definition.trigger
        is_flow = definition.kind == "flow"
        if not (is_flow or turn_context.settings.uses_guidance):
            continue
        # A model can set aside guidance that does not fit, but a flow holds the customer.
        if evidence.is_weak and is_flow:
            evidence = evidence._replace(matched=False)
        if (failed := first_unmet(trigger.conditions, scope)) is not None:
            if evidence.matched:
                unmet[skill.slug] = failed
        elif evidence.countered or text in trigger.bare_counter_examples:
            countered.append(skill.slug)
        # Guidance that cannot be asked about is given: the model reads the negation itself.
        elif evidence.negated and (is_flow or definition.title):
            negated.append(Candidate(skill, evidence))
        elif evidence.matched:
            matches.append(Candidate(skill, evidence))
        else:
            near_misses.append(Candidate(skill, evidence))
    return Candidates(
        matches=in_order(matches),
        near_misses=near_misses,
        negated=in_order(negated),
        countered=countered,
        unmet=unmet,
        by_meaning=catalog.meaning is not None,
        is_meaning_broken=is_meaning_broken,
    )

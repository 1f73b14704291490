"""Why a skill did or did not take a stored turn, from its events and what was live then."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from django.db.models import Q, QuerySet
from pydantic import BaseModel, ValidationError

from executions.models import Turn
from skills.models import LivePeriod
from skills.services import events
from skills.services.definition import Condition, Definition
from skills.services.errors import NotFound
from skills.services.ranker import Match
from skills.services.validation.cleaning import to_json

Reason = Literal[
    "chosen", "not_live", "assembler_off", "escalated", "flow_in_progress", "no_trigger",
    "condition_failed", "counter_example", "below_threshold", "outranked", "over_budget",
    "asked", "negated",
]  # fmt: skip
Verdict = tuple[Reason, str]
E = TypeVar("E")

_DOUBTS: dict[events.Doubt, str] = {
    "close": "several skills fitted about as well",
    "weak": "no skill fitted well enough",
    "negated": "the message may mean the opposite",
}
_COMPARISONS = {
    "eq": "be", "neq": "differ from", "gt": "be more than", "gte": "be at least",
    "lt": "be less than", "lte": "be at most", "contains": "contain", "in": "be one of",
    "matches": "fit the pattern",
}  # fmt: skip


class Explanation(BaseModel):
    reason: Reason
    detail: str


def explain(turn: Turn, slug: str) -> Explanation:
    if period := _live_then(turn).filter(slug=slug).first():
        reason, detail = _verdict(turn, period)
    elif turn.specialist.skills.filter(slug=slug).exists():
        reason, detail = "not_live", "It was not published, or was switched off, at that moment."
    else:
        raise NotFound("This turn's specialist has no such skill.")
    return Explanation(reason=reason, detail=detail)


def _live_then(turn: Turn) -> QuerySet[LivePeriod]:
    periods = LivePeriod.objects.of(turn.organization_id).select_related("version")
    still = Q(until=None) | Q(until__gt=turn.generation)
    return periods.filter(still, specialist=turn.specialist_id, since__lte=turn.generation)


def _verdict(turn: Turn, period: LivePeriod) -> Verdict:
    try:
        happened = events.TRACE.validate_python(turn.trace)
    except ValidationError:
        raise NotFound("The reasons for this turn can no longer be read.") from None
    if (definition := period.version.read_or_none()) is None:
        return "not_live", f"Its version {period.version.number} could not be read."
    return _Explainer(turn, period, definition, happened).verdict()


@dataclass(frozen=True)
class _Explainer:
    turn: Turn
    period: LivePeriod
    definition: Definition
    happened: list[events.Event]

    def verdict(self) -> Verdict:
        slug, matched = self.period.slug, self._first(events.Matched)
        if chosen := self._chosen():
            return "chosen", chosen
        if self.definition.kind == "guidance" and not self.turn.guidance_was_on:
            return "assembler_off", "Guidance was switched off for this specialist."
        if fired := self._first(events.RuleFired):
            owner = f'"{fired.skill}"' if fired.skill else "the specialist"
            return (
                "escalated",
                f"Escalation rule {fired.rule + 1} of {owner} handed the customer over.",
            )
        if reply := self._first(events.SkillChosen):
            choice = f'"{reply.skill}"' if reply.skill else "none of them"
            return "asked", f"The customer was asked which skill they meant, and chose {choice}."
        asking = self._first(events.Clarifying)
        if asking and slug in asking.skills:
            return "asked", f"It was offered to the customer, as {_DOUBTS[asking.because]}."
        if proposal := self._first(events.ProposalAnswered):
            return "asked", f'The customer had been asked whether to call "{proposal.tool}".'
        is_guided = self.turn.action == "generate" or self._first(events.Replied) is not None
        if matched is None and (run := self.turn.execution) and not is_guided:
            return (
                "flow_in_progress",
                f'The flow "{run.skill.slug}" had the turn, so no skill was looked for.',
            )
        if matched is None:
            return "not_live", "A fault kept every skill from being matched."
        if own := next((match for match in matched.matches if match.skill == slug), None):
            if asking:
                why = (
                    "it was not among the likeliest" if self.definition.title else "it has no title"
                )
                return "asked", f"It matched, but the customer was offered other skills: {why}."
            return self._passed_over(own, matched.matches[0])
        reason, detail = self._unmatched(matched)
        return reason, detail + self._instead()

    def _instead(self) -> str:
        """What took a message that the rules gave to no skill."""
        if skill := self._models_pick():
            return f' The model picked "{skill}".'
        searched = self._first(events.ArticlesSearched)
        if searched and searched.results and self.turn.source_ids:
            return f' The article "{searched.results[0].source.title}" answered the message.'
        return ""

    def _models_pick(self) -> str | None:
        decided = self._first(events.ModelDecided)
        return decided.decision.get("skill") if decided else None

    def _chosen(self) -> str | None:
        slug, given = self.period.slug, self._first(events.GuidanceGiven)
        if (reply := self._first(events.SkillChosen)) and reply.skill == slug:
            return "The customer chose it when they were asked which skill they meant."
        if self._models_pick() == slug:
            return "The rules left the message open, and the model picked this skill."
        if given and slug in given.rendered:
            if (replied := self._first(events.Replied)) and replied.by == "answer":
                return "It matched, and the answer of the best skill that has one was sent."
            if replied and replied.by in ("article", "not_sure"):
                return "It applied, but no model wrote the reply, and it had no answer to send."
            if self._first(events.GuidanceCarried):
                return "No skill matched, and its guidance was kept from an earlier message."
            return "It matched, and its guidance was given to the assistant."
        started = self._first(events.RunStarted)
        if started and started.skill == slug:
            return f"Its flow was started, in version {started.version}."
        is_its_run = self.turn.execution_id and self.turn.skill_id == self.period.skill_id
        if is_its_run and self.definition.kind == "flow" and not self._first(events.RuleFired):
            return "Its flow was in progress, and took the message."
        return None

    def _passed_over(self, own: Match, best: Match) -> Verdict:
        given = self._first(events.GuidanceGiven)
        if given and own.skill in given.over_budget:
            return "over_budget", "It matched, but the prompt had no room left for it."
        if own is best:
            return "not_live", "It matched, but a fault kept its guidance from being given."
        return "outranked", f'It matched, but "{best.skill}" came first: {self._lead(best, own)}.'

    def _lead(self, best: Match, own: Match) -> str:
        rival = _live_then(self.turn).filter(slug=best.skill).first()
        priority = rival.version.definition.get("priority") if rival else None
        if priority is not None and priority != self.definition.priority:
            return f"its priority is {priority}, against {self.definition.priority}"
        if best.intent != own.intent:
            return "it had the intent that came with the message"
        if len(best.hits) != len(own.hits):
            return f"{len(best.hits)} of its keywords were in the message, against {len(own.hits)}"
        if best.score != own.score:
            return "it was closer in meaning"
        return "they tied, and it was published later or comes first in the alphabet"

    def _unmatched(self, matched: events.Matched) -> Verdict:
        slug, trigger = self.period.slug, self.definition.trigger
        given = self._first(events.GuidanceGiven)
        if given and slug in given.over_budget:
            return "over_budget", "It was kept from an earlier message, but the prompt had no room."
        if not self.turn.routing and self._was_running():
            return (
                "flow_in_progress",
                "Its own flow was in progress, and the message turned to another skill.",
            )
        if slug in matched.unmet:
            condition = _in_words(trigger.conditions[matched.unmet[slug]])
            return "condition_failed", f"Its trigger fitted, but {condition}."
        if slug in matched.countered:
            return "counter_example", "The message is one of its counter-examples, or close to one."
        if slug in matched.negated:
            return "negated", "The message says not to do what the skill does."
        near = next((miss for miss in matched.near_misses if miss.skill == slug), None)
        if near and near.hits:
            return "flow_in_progress", "It fitted, but not clearly enough to change the subject."
        no_words = "None of its keywords or intents was in the message"
        if not trigger.examples:
            return "no_trigger", f"{no_words}, and it has no examples."
        if not matched.by_meaning:
            return "no_trigger", f"{no_words}, and matching by meaning was off."
        likeness = f" (likeness {max(near.score or 0, 0):.0%})" if near else ""
        return "below_threshold", f"{no_words}, and its examples were not close enough{likeness}."

    def _was_running(self) -> bool:
        runs = filter(None, (self.turn.execution, *self.turn.other_executions.all()))
        return any(run.skill_id == self.period.skill_id for run in runs)

    def _first(self, kind: type[E]) -> E | None:
        return next((event for event in self.happened if isinstance(event, kind)), None)


def _in_words(condition: Condition) -> str:
    wanted = condition.value_from or to_json(condition.value)
    if condition.offset_days:
        wanted += f" {condition.offset_days:+} days"
    return f"{condition.field} had to {_COMPARISONS[condition.operator]} {wanted}"

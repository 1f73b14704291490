"""The reply when there is no model, or it has failed. Operators wrote all of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from skills.services import events, limits
from skills.services.answers import read_answer
from skills.services.catalog import SkillVersion
from skills.services.conversation import clarifying, offers
from skills.services.conversation.replies import YES_NO
from skills.services.flow.phrases import PhraseName
from skills.services.knowledge import Source
from skills.services.outcome import Outcome

Author = Literal["model", "answer", "article", "phrase", "not_sure"]

_NEAR_SCORE = 0.15
_PHRASES: dict[str, PhraseName] = {
    "greeting": "welcome",
    "thanks": "thanks",
    "goodbye": "farewell",
    "wait": "wait",
    "cancel": "offer_declined",
    "human": "no_person",  # no rule has handed the customer over
}


def reply(outcome: Outcome) -> Outcome:
    turn_context = outcome.turn_context
    outcome = replace(outcome, wait=None, writing=None).remembering(has_abstained=False)
    matched = [] if outcome.all(events.GuidanceCarried) else rendered_skills(outcome)
    answers = (turn_context.translate(skill.definition.answer) for skill in matched)
    if answer := next(filter(None, answers), None):
        return saying(_citing(outcome, []), answer, "answer")
    if outcome.passages:
        best = outcome.passages[0]
        article = " ".join(filter(None, [best.source.title, best.source.url]))
        text = f"{best.text}\n\n{turn_context.phrase('source', article=article)}"
        return saying(_citing(outcome, [best.source]), text, "article")
    if phrase := _phrase_for(outcome):
        return saying(outcome, turn_context.phrase(phrase), "phrase")
    return not_sure(outcome, _near_skills(outcome))


def saying(outcome: Outcome, text: str, by: Author) -> Outcome:
    """The reply comes before what a flow has to say."""
    said = (at for at, event in enumerate(outcome.events) if isinstance(event, events.Said))
    at = next(said, len(outcome.events))
    own: list[events.Event] = [events.Replied(by=by), events.Said(text=text)]
    happened = [*outcome.events[:at], *own, *outcome.events[at:]]
    return replace(outcome, events=happened, wait=None, writing=None)


def rendered_skills(outcome: Outcome) -> list[SkillVersion]:
    refs = outcome.guidance.source_refs if outcome.guidance else []
    live = (outcome.turn_context.skills.get(ref.partition(":")[0]) for ref in refs)
    return list(filter(None, live))


def not_sure(outcome: Outcome, near: Sequence[SkillVersion]) -> Outcome:
    is_in_flow = bool(outcome.all(events.Said))
    outcome = saying(outcome, outcome.turn_context.phrase("not_sure"), "not_sure")
    if is_in_flow:
        return outcome
    outcome = outcome.remembering(was_not_sure=True)
    if outcome.earlier.was_not_sure and offers.has_agents(outcome):
        return offers.offer_person(clarifying.dropped(outcome))
    return clarifying.ask(outcome, near, "near_skills") if near else outcome


def _phrase_for(outcome: Outcome) -> PhraseName | None:
    """For a message that asks nothing."""
    turn_context, has_flow_spoken = outcome.turn_context, bool(outcome.all(events.Said))
    if outcome.move:
        return None if has_flow_spoken and outcome.move == "cancel" else _PHRASES.get(outcome.move)
    # "All right" must not seem to grant a yes to the question of a model that has since failed.
    if has_flow_spoken or outcome.all(events.Degraded):
        return None
    is_yes = read_answer(YES_NO, turn_context.message.text, turn_context.locale)
    return None if is_yes is None else "offer_declined"


def _near_skills(outcome: Outcome) -> list[SkillVersion]:
    """Those that a customer can be shown, and that would have something to say."""
    near = (each for each in outcome.near_misses if (each.score or 0) >= _NEAR_SCORE)
    skills = filter(None, (outcome.turn_context.skills.get(each.skill_id) for each in near))
    useful = (
        s for s in skills if s.definition.title and (s.definition.steps or s.definition.answer)
    )
    return list(useful)[: limits.SKILLS_OFFERED]


def _citing(outcome: Outcome, sources: list[Source]) -> Outcome:
    return replace(
        outcome, guidance=outcome.guidance and replace(outcome.guidance, sources=sources)
    )

"""Asks which skill the customer means, and reads their reply."""

from collections.abc import Sequence
from dataclasses import replace

from skills.services import events
from skills.services.answers import read_answer
from skills.services.catalog import Catalog, LiveSkill, SkillVersion
from skills.services.conversation.replies import YES_NO, picked
from skills.services.flow import follow_ups
from skills.services.flow.phrases import PhraseName
from skills.services.flow.thread import UnclearMessage
from skills.services.outcome import Outcome
from skills.services.text.normalising import trim


def ask(
    outcome: Outcome, skills: Sequence[SkillVersion], phrase: PhraseName = "clarify"
) -> Outcome:
    turn_context, message = outcome.turn_context, outcome.turn_context.message
    unclear = UnclearMessage(
        text=turn_context.shown_text(None),
        context=message.context,
        classification=message.classification,
        is_negated=any(each.because == "negated" for each in outcome.all(events.Clarifying)),
    )
    return _putting(outcome, skills, phrase).remembering(
        unclear_message=unclear, question_id=turn_context.new_id("clarifying")
    )


def choice_in(catalog: Catalog, outcome: Outcome) -> events.SkillChosen | None:
    """What the message chooses, if the last turn asked."""
    skills, first = _offered(catalog, outcome), outcome.earlier.unclear_message
    if not (skills and first):
        return None
    turn_context = outcome.turn_context
    # After "do not cancel it", an "ok" is no wish to cancel.
    if first["is_negated"] and turn_context.message.choice is None and _is_yes(outcome):
        return None
    if (choice := picked(_choices(outcome, skills), turn_context)) is None:
        return None
    skill = next((each for each in skills if each.slug == choice), None)
    return events.SkillChosen(
        skill=skill and skill.slug, skill_id=skill and skill.id, text=first["text"]
    )


def asked_again(catalog: Catalog, outcome: Outcome) -> Outcome | None:
    """The turn, if the message neither chooses nor says anything new: "one sec", "yes"."""
    earlier = outcome.earlier
    if not (skills := _offered(catalog, outcome)):
        return None
    says_nothing = not trim(outcome.turn_context.message.text) or _is_yes(outcome)
    if not (says_nothing or outcome.move in ("wait", "repeat")):
        return None
    outcome = outcome.saying("wait") if outcome.move == "wait" else outcome
    return _putting(outcome, skills).remembering(
        unclear_message=earlier.unclear_message, question_id=earlier.question_id
    )


def dropped(outcome: Outcome) -> Outcome:
    """Without routing's plan to ask, for a message that something else has taken."""
    kept: list[events.Event] = [e for e in outcome.events if not isinstance(e, events.Clarifying)]
    return replace(outcome, events=kept)


def _is_yes(outcome: Outcome) -> bool:
    turn_context = outcome.turn_context
    return bool(read_answer(YES_NO, turn_context.message.text, turn_context.locale))


def _putting(
    outcome: Outcome, skills: Sequence[SkillVersion], phrase: PhraseName = "clarify"
) -> Outcome:
    question = follow_ups.question(outcome.turn_context.phrase(phrase), _choices(outcome, skills))
    return outcome.with_events(question).remembering(clarifying=[skill.slug for skill in skills])


def _choices(outcome: Outcome, skills: Sequence[SkillVersion]) -> dict[str, str]:
    titles = {each.slug: outcome.turn_context.translate(each.definition.title) for each in skills}
    return follow_ups.or_none(titles, outcome.turn_context)


def _offered(catalog: Catalog, outcome: Outcome) -> list[LiveSkill]:
    """None if one has been taken down since, for the positions would then mean others."""
    earlier = outcome.earlier
    if not earlier.clarifying or outcome.turn_context.message.in_reply_to not in (
        None,
        earlier.question_id,
    ):
        return []
    live = {each.slug: each for each in catalog.skills.values() if each.slug in earlier.clarifying}
    return (
        [live[slug] for slug in earlier.clarifying] if len(live) == len(earlier.clarifying) else []
    )

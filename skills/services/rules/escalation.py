"""Rules that hand a customer to a person, whatever else is going on."""

from collections.abc import Iterable

from skills.services import events
from skills.services.catalog import SkillVersion
from skills.services.definition.fields import MoveName
from skills.services.events import Event, Transfer
from skills.services.flow.conditions import all_hold
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.matcher.terms import starts_of
from skills.services.text.normalising import normalise
from skills.services.text.refusals import declined_in, people_in


def escalate(
    owners: Iterable[SkillVersion | None],
    turn_context: TurnContext,
    run: Run | None = None,
    move: MoveName | None = None,
) -> list[Event]:
    """The events of the first rule to fire, if one does. None stands for the specialist."""
    text = normalise(turn_context.message.text)
    intent = (turn_context.message.intent or "").strip().casefold()
    for owner in owners:
        rules = (owner.definition if owner else turn_context.settings).escalation_rules
        for index, rule in enumerate(rules):
            found: list[str] = [name for name in rule.moves if name == move]
            found += _hits(rule.terms, text)
            found += [name for name in rule.intents if name.strip().casefold() == intent]
            if not found and (rule.moves or rule.keywords or rule.intents):
                continue
            if all_hold(rule.conditions, turn_context.scope(run, "classification")):
                slug, skill_id = (owner.slug, owner.id) if owner else (None, None)
                reason = rule.reason or "An escalation rule fired"
                transfer = Transfer(
                    code="escalated", reason=reason, priority=rule.priority, team=rule.team
                )
                words = turn_context.translate(rule.messages) or turn_context.phrase("handing_over")
                return [
                    events.RuleFired(skill=slug, skill_id=skill_id, rule=index, hits=found),
                    events.Said(text=words),
                    events.HandedOver(transfer=transfer),
                ]
    return []


def _hits(terms: list[str], text: str) -> list[str]:
    """Any mention counts, except that a person must be named in a whole word and not declined."""
    if not (terms := [term for term in terms if next(starts_of(term, text), None) is not None]):
        return []
    people, declined = set(people_in(text)), declined_in(text)

    def is_meant(term: str) -> bool:
        starts = list(starts_of(term, text))
        if not (offsets := people_in(term)):
            return bool(starts)
        places = ((start, start + offsets[0]) for start in starts)
        return any(person in people and not {start, person} <= declined for start, person in places)

    return list(filter(is_meant, terms))

"""Rules that hand a customer to a person, whatever else is going on."""

from collections.abc import Iterable

from skills.services import events
from skills.services.catalog import SkillVersion
from skills.services.conditions import all_hold
from skills.services.events import Event, Transfer
from skills.services.matcher.keywords import hits
from skills.services.moment import Moment
from skills.services.run import Run
from skills.services.text import normalise


def escalate(
    owners: Iterable[SkillVersion | None], moment: Moment, run: Run | None = None
) -> list[Event]:
    """The events of the first rule to fire, if one does. None stands for the specialist."""
    text = normalise(moment.message.text)
    intent = (moment.message.intent or "").strip().casefold()
    for owner in owners:
        rules = (owner.definition if owner else moment.settings).escalation_rules
        for index, rule in enumerate(rules):
            found = [term for term in rule.terms if hits(term, text)]
            found += [name for name in rule.intents if name.strip().casefold() == intent]
            if not found and (rule.keywords or rule.intents):
                continue
            if all_hold(rule.conditions, moment.scope(run, "classification")):
                slug, skill_id = (owner.slug, owner.id) if owner else (None, None)
                reason = rule.reason or "An escalation rule fired"
                transfer = Transfer(code="escalated", reason=reason, priority=rule.priority)
                words = moment.translate(rule.messages) or moment.phrase("handing_over")
                return [
                    events.RuleFired(skill=slug, skill_id=skill_id, rule=index, hits=found),
                    events.Said(text=words),
                    events.HandedOver(transfer=transfer),
                ]
    return []

"""Which skills a message tells the engine not to use: "do not cancel my order".

The matchers cannot tell that from "cancel my order", so they are shown the message in parts.
"""

from collections.abc import Callable, Mapping

from skills.services.catalog import LiveSkill
from skills.services.choosing.phrasing import Negation, negation_in
from skills.services.matcher import Evidence

Found = Mapping[str, Evidence]  # by skill id

_NOTHING = Evidence(matched=False)
_NOISE = 0.08  # in a score
_SHARE_OF_THE_REST = 0.7


def with_negation(
    found: Found, negation: Negation, find: Callable[[str], Found], skills: Mapping[str, LiveSkill]
) -> Found:
    """Marks the skills that are negated, and adds those that are asked for in their place."""
    parts = [find(text) for text in negation.texts]

    def is_negated(id_: str) -> bool:
        refusal, declined, rest = (part.get(id_, _NOTHING) for part in parts)
        return (
            (refusal.fits_at_all or declined.fits_at_all)
            and not _is_for_the_negation(skills[id_], negation, refusal, declined)
            and not _is_still_wanted(negation, refusal, declined, rest)
        )

    negated = {
        id_: evidence._replace(negated=True)
        for id_, evidence in found.items()
        if evidence.fits_at_all and is_negated(id_)
    }
    if not negated:
        return found
    wanted = {
        id_: evidence
        for id_, evidence in parts[-1].items()
        if evidence.matched and not (id_ in found and (found[id_].matched or found[id_].countered))
    }
    return {**found, **wanted, **negated}


def _is_for_the_negation(
    skill: LiveSkill, negation: Negation, refusal: Evidence, declined: Evidence
) -> bool:
    """As a skill that unsubscribes is for "don't email me"."""
    if not set(refusal.hits) <= set(declined.hits):
        return True  # a keyword has the negation in it
    if (declined.score or 0) >= (refusal.score or 0) - _NOISE:
        return False
    # The scores alone cannot be trusted: to a model, any "don't" is a little like "cancel".
    own = filter(None, map(negation_in, skill.definition.trigger.examples))
    return negation.is_of_a_thing or any(not each.is_of_a_thing for each in own)


def _is_still_wanted(
    negation: Negation, refusal: Evidence, declined: Evidence, rest: Evidence
) -> bool:
    """As in "cancel my order, don't ship it", but not in "cancel it. No, don't cancel it"."""
    if rest.hits:
        return not (negation.takes_back and set(rest.hits) <= set(declined.hits))
    against = max(refusal.score or 0, declined.score or 0)
    is_stronger = against < _SHARE_OF_THE_REST * (rest.score or 0)
    return rest.matched and is_stronger and not negation.takes_back

"""Which skills a message tells the engine not to use: "do not cancel my order".

The matchers cannot tell that from "cancel my order", so they are shown the message in parts.
"""

from collections.abc import Callable, Mapping

from skills.services.choosing.phrasing import Negation
from skills.services.matcher import Evidence

Found = Mapping[str, Evidence]  # by skill id

_NOTHING = Evidence(matched=False)
# A skill that loses more than this without the negation is about it, as "don't email me" is.
_NOISE = 0.08
_SHARE_OF_THE_REST = 0.7


def with_negation(found: Found, negation: Negation, find: Callable[[str], Found]) -> Found:
    """Marks the skills that are negated, and adds those that are asked for in their place."""
    refusal, declined, rest = map(find, negation.texts)
    negated = {
        id_: evidence._replace(negated=True)
        for id_, evidence in found.items()
        if (evidence.matched or evidence.is_near)
        and _is_declined(refusal.get(id_, _NOTHING), declined.get(id_, _NOTHING))
        and not _is_still_wanted(declined[id_], rest.get(id_, _NOTHING), negation.takes_back)
    }
    if not negated:
        return found
    wanted = {
        id_: evidence
        for id_, evidence in rest.items()
        if evidence.matched and not (id_ in found and (found[id_].matched or found[id_].countered))
    }
    return {**found, **wanted, **negated}


def _is_declined(refusal: Evidence, declined: Evidence) -> bool:
    if not set(refusal.hits) <= set(declined.hits):
        return False  # a keyword has the negation in it
    is_about_it = declined.matched or declined.is_near
    return is_about_it and (declined.score or 0) >= (refusal.score or 0) - _NOISE


def _is_still_wanted(declined: Evidence, rest: Evidence, takes_back: bool) -> bool:
    """As in "cancel my order, don't ship it", but not in "cancel it. No, don't cancel it"."""
    if rest.hits:
        return not (takes_back and set(rest.hits) <= set(declined.hits))
    is_stronger = (declined.score or 0) < _SHARE_OF_THE_REST * (rest.score or 0)
    return rest.matched and is_stronger and not takes_back

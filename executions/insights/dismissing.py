"""Putting aside missed messages that need no skill, and bringing them back."""

from collections.abc import Iterable

from django.db.models import QuerySet

from executions.insights.replaying import TURNS_READ, turns_of
from executions.models import Dismissal, Turn
from skills.actions.audit import record
from skills.actions.locks import locked_specialist
from skills.models import Specialist
from skills.roles import Actor
from skills.semantic.fits import text_digest
from skills.services.text.normalising import bare

_UNTAKEN = (Turn.Routing.MISSED, Turn.Routing.ASKED)


def digest_of(text: str) -> str:
    return text_digest(bare(text))


def dismissed_among(specialist: Specialist, digests: Iterable[str]) -> set[str]:
    return set(_dismissals(specialist, digests).values_list("digest", flat=True))


def dismiss(actor: Actor, specialist: Specialist, texts: Iterable[str]) -> None:
    digests = set(map(digest_of, texts))
    with locked_specialist(actor, specialist) as specialist:
        if new := digests - dismissed_among(specialist, digests):
            owner = {"organization_id": specialist.organization_id, "specialist": specialist}
            Dismissal.across_organizations.bulk_create(Dismissal(digest=d, **owner) for d in new)
            record(actor, "specialist.dismiss_misses", specialist, specialist, count=len(new))
    drop_unheard(specialist, digests)  # their thread may have been erased meanwhile


def bring_back(actor: Actor, specialist: Specialist, texts: Iterable[str]) -> None:
    with locked_specialist(actor, specialist) as specialist:
        if count := _dismissals(specialist, map(digest_of, texts)).delete()[0]:
            record(actor, "specialist.restore_misses", specialist, specialist, count=count)


def missed_digests(turns: QuerySet[Turn]) -> set[str]:
    texts = turns.filter(routing__in=_UNTAKEN).values_list("text", flat=True)
    return set(map(digest_of, texts.iterator(500)))


def drop_unheard(specialist: Specialist, digests: set[str]) -> None:
    """Delete those of these dismissals whose text none of the latest misses has."""
    dismissals = Dismissal.objects.of(specialist.organization_id).filter(specialist=specialist)
    # Compared here: a long thread has more texts than a query takes.
    if not (unheard := digests and digests & set(dismissals.values_list("digest", flat=True))):
        return
    for routing in _UNTAKEN:  # one at a time, as each has its own index
        latest = turns_of(specialist).filter(routing=routing).order_by("-created_at")
        for text in latest.values_list("text", flat=True)[:TURNS_READ].iterator(500):
            unheard.discard(digest_of(text))
            if not unheard:
                return
    _dismissals(specialist, unheard).delete()


def _dismissals(specialist: Specialist, digests: Iterable[str]) -> QuerySet[Dismissal]:
    dismissals = Dismissal.objects.of(specialist.organization_id)
    return dismissals.filter(specialist=specialist, digest__in=set(digests))

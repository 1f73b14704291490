"""Putting aside missed messages that need no skill, and bringing them back."""

from collections.abc import Iterable

from django.db.models import QuerySet

from executions.models import Dismissal
from skills.actions.audit import record
from skills.actions.locks import locked_specialist
from skills.fits import text_digest
from skills.models import Specialist
from skills.roles import Actor
from skills.services.text import bare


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


def bring_back(actor: Actor, specialist: Specialist, texts: Iterable[str]) -> None:
    with locked_specialist(actor, specialist) as specialist:
        if count := _dismissals(specialist, map(digest_of, texts)).delete()[0]:
            record(actor, "specialist.restore_misses", specialist, specialist, count=count)


def _dismissals(specialist: Specialist, digests: Iterable[str]) -> QuerySet[Dismissal]:
    dismissals = Dismissal.objects.of(specialist.organization_id)
    return dismissals.filter(specialist=specialist, digest__in=set(digests))

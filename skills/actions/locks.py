"""How a write begins: the tenant and the role are checked, and other writers wait.

The organization's lock is always taken before a specialist's, so writers cannot deadlock. Both
are "no key" locks, for which a turn that inserts rows pointing at them does not wait.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.db import transaction

from skills.actions.publishing.fitting import refit
from skills.actions.publishing.periods import record_live_periods
from skills.models import Organization, Skill, Specialist
from skills.models.tenancy import TenantModel
from skills.roles import Ability, Actor
from skills.services.errors import NotFound

T = TypeVar("T", bound=TenantModel)

_is_inside = ContextVar("is_inside_a_specialists_lock", default=False)


@contextmanager
def locked_organization(actor: Actor, ability: Ability) -> Iterator[None]:
    """For members, keys, specialists and tools, whose rules span several rows."""
    actor.require(ability)
    with transaction.atomic():
        Organization.objects.select_for_update(no_key=True).get(pk=actor.organization_id)
        yield


@contextmanager
def locked_specialist(actor: Actor, specialist: Specialist) -> Iterator[Specialist]:
    """If anything live has changed, the outermost one records that, commits, and then refits."""
    is_outermost, token = not _is_inside.get(), _is_inside.set(True)
    try:
        with transaction.atomic():
            specialist = lock(actor, specialist)
            actor.require(Ability.AUTHOR)
            generation = specialist.generation
            yield specialist
            specialist.refresh_from_db(fields=["generation"])
            if has_changed := is_outermost and specialist.generation != generation:
                record_live_periods(specialist)
    finally:
        _is_inside.reset(token)
    if has_changed:
        refit(specialist)


@contextmanager
def locked_skill(actor: Actor, skill: Skill) -> Iterator[Skill]:
    with locked_specialist(actor, skill.specialist) as specialist:
        yield current_skill(specialist, skill)


def current_skill(specialist: Specialist, skill: Skill) -> Skill:
    current = specialist.skills.filter(pk=skill.pk, archived_at__isnull=True).first()
    if current is None:
        raise NotFound("This skill has been archived.")
    return current


def lock(actor: Actor, subject: T) -> T:
    """The subject as it is now, if it is the actor's organization's."""
    rows = type(subject).objects.of(actor.organization_id)
    current = rows.select_for_update(no_key=True).filter(pk=subject.pk).first()
    if current is None:
        raise NotFound(f"There is no such {subject._meta.verbose_name}.")
    return current


def raise_generation(specialist: Specialist) -> int:
    """Tell every worker that what is live has changed. The caller holds the specialist's lock."""
    specialist.generation += 1
    specialist.save(update_fields=["generation"])
    return specialist.generation

"""How a write begins: the tenant and the role are checked, and other writers wait.

The organization's lock is always taken before a specialist's, so writers cannot deadlock. Both
are "no key" locks, for which a turn that inserts rows pointing at them does not wait.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.db import transaction

from skills.models import Organization, Skill, Specialist
from skills.models.tenancy import TenantModel
from skills.roles import Ability, Actor
from skills.services.errors import NotFound

T = TypeVar("T", bound=TenantModel)

_after_unlock: ContextVar[list[Callable[[], object]]] = ContextVar("after_unlock")


@contextmanager
def locked_organization(actor: Actor, ability: Ability) -> Iterator[None]:
    """For members, keys, specialists and tools, whose rules span several rows."""
    actor.require(ability)
    with transaction.atomic():
        Organization.objects.select_for_update(no_key=True).get(pk=actor.organization_id)
        yield


@contextmanager
def locked_specialist(
    actor: Actor, specialist: Specialist, *, with_organization: bool = False
) -> Iterator[Specialist]:
    """For a specialist's skills and tests. It may be taken again by a caller that holds it."""
    steps: list[Callable[[], object]] = []
    token = _after_unlock.set(_after_unlock.get(steps))  # an inner block adds to the outer's list
    try:
        with (
            locked_organization(actor, Ability.AUTHOR)
            if with_organization
            else transaction.atomic()
        ):
            specialist = lock(actor, specialist)
            actor.require(Ability.AUTHOR)
            yield specialist
    finally:
        _after_unlock.reset(token)
    for step in steps:
        step()


def after_unlock(step: Callable[[], object]) -> None:
    """Call `step` when the outermost `locked_specialist` block has ended without an error."""
    _after_unlock.get().append(step)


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

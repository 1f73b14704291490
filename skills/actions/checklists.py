"""The checklist of a new specialist. It changes nothing for customers, so it is not audited."""

from django.db.models import QuerySet

from skills.models import Checklist, Specialist
from skills.roles import Ability, Actor


def note_trial(actor: Actor, specialist: Specialist) -> None:
    # Read first, so that a test chat does not wait for SQLite's one writer every time.
    untried = _checklist(actor, specialist).filter(has_tried=False)
    if actor.can(Ability.AUTHOR) and untried.exists():
        untried.update(has_tried=True)


def dismiss(actor: Actor, specialist: Specialist) -> None:
    actor.require(Ability.AUTHOR)
    _checklist(actor, specialist).delete()


def _checklist(actor: Actor, specialist: Specialist) -> QuerySet[Checklist]:
    return Checklist.objects.of(actor.organization_id).filter(specialist=specialist)

"""Importing skills: all or nothing, at one moment, and leaving no trace if nothing changes."""

from datetime import datetime

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.import_plan import Change, Plan, Progress, plan_import, silently, state_of
from skills.actions.locks import locked_specialist, raise_generation
from skills.exchange.parcel import Parcel
from skills.models import Specialist
from skills.roles import Actor
from skills.services.errors import StaleRevision


def import_skills(
    actor: Actor,
    specialist: Specialist,
    parcel: Parcel,
    *,
    publish: bool = False,
    dry_run: bool = False,
    fingerprint: str | None = None,
    progress: Progress = silently,
) -> Plan:
    """`fingerprint` is that of the plan that the caller saw."""
    # Before locking, so that other writers wait only for the writing.
    plan = plan_import(actor, specialist, parcel, publish=publish, progress=progress)
    if dry_run:
        return plan
    with locked_specialist(actor, specialist) as specialist:
        if state_of(specialist) != plan.basis:
            plan = plan_import(actor, specialist, parcel, publish=publish, progress=progress)
        if fingerprint not in (None, plan.fingerprint):
            raise StaleRevision("The skills or the files have changed since the preview.")
        changes = [change for change in plan.changes if change.outcome != "unchanged"]
        if publish and any(change.publishes or change.switches for change in changes):
            raise_generation(specialist)
        now = timezone.now()
        for done, change in enumerate(changes, 1):
            _save(change, now)
            _audit(actor, specialist, change)
            progress("Saving", done, len(changes))
        if any(change.publishes and _has_examples(change) for change in changes):
            progress("Learning the examples", 0, 0)  # leaving the lock refits
    return plan


def _has_examples(change: Change) -> bool:
    return bool(change.after.published and change.after.published.example_count)


def _save(change: Change, now: datetime) -> None:
    skill, version = change.after, change.after.published
    if change.publishes:
        skill.published_at = now
    skill.save()  # it may point ahead: foreign keys are checked at the commit
    if version and version._state.adding:
        version.save()


def _audit(actor: Actor, specialist: Specialist, change: Change) -> None:
    before, skill, generation = change.before, change.after, specialist.generation
    if before is None or change.redrafts:
        action = "skill.import" if before else "skill.create"
        record(actor, action, skill, specialist, revision=skill.revision)
    if change.switches:
        action = "skill.enable" if skill.enabled else "skill.disable"
        record(actor, action, skill, specialist, generation=generation)
    if change.publishes and skill.published:
        record(
            actor,
            "skill.publish",
            skill,
            specialist,
            version=skill.published.number,
            before=before.published.number if before and before.published else None,
            generation=generation,
        )

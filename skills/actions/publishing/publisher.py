"""The publisher: `commit` is the one way to change which version of a skill customers get.

Publishing, rolling back, unpublishing, switching, archiving, restoring and importing all end there.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from skills.actions.audit import entry, record_all
from skills.actions.drafts import checked, require_revision
from skills.actions.locks import current_skill, locked_skill, raise_generation
from skills.actions.publishing.after_publish import after_publish
from skills.actions.publishing.approval import (
    close_stale_reviews,
    require_cleared,
    require_free_to_publish,
)
from skills.actions.publishing.calls import require_working_calls
from skills.actions.publishing.guard import Proposal, guarded
from skills.actions.publishing.live import require_room, require_servable
from skills.catalog.trial import as_if_published
from skills.models import Review, Skill, Specialist, Version
from skills.roles import Actor
from skills.services.catalog import Catalog
from skills.services.definition import Definition
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean_text

_BATCH = 200


@dataclass(frozen=True, kw_only=True)
class Change:
    before: Skill | None  # None if the skill is new
    after: Skill  # not saved yet, and neither is its published version if that is new
    note: str = ""
    is_roll_back: bool = False
    is_approved: bool = False
    backdating: timedelta = timedelta()  # orders the skills of one commit, for ties

    @property
    def publishes(self) -> bool:
        return self.after.published_id != (self.before.published_id if self.before else None)

    @property
    def switches(self) -> bool:
        return self.after.enabled != (self.before.enabled if self.before else True)

    @property
    def archives(self) -> bool:
        """Whether the skill goes into the archive or comes out of it."""
        return self.after.archived_at != (self.before.archived_at if self.before else None)

    @property
    def moves(self) -> bool:
        """Whether it changes more than the draft."""
        return self.publishes or self.switches or self.archives

    @property
    def affects_customers(self) -> bool:
        has_effect = self.after.has_effect or bool(self.before and self.before.has_effect)
        return has_effect and self.moves

    @property
    def served(self) -> Definition | None:
        """What it publishes or switches on; None if it does neither."""
        skill = self.after
        if skill.published and (skill.is_live or self.publishes):
            return skill.published.read_or_none()
        return None


def commit(
    actor: Actor,
    specialist: Specialist,
    changes: Sequence[Change],
    on_saved: Callable[[int], None] = lambda count: None,
) -> None:
    """Check, save and audit the changes, which take effect together. The caller holds the lock."""
    for change in changes:
        _require_approved(specialist, change)
    if moved := {change.after: change.served for change in changes if change.moves}:
        require_working_calls(specialist, moved)
    if public := [change.after for change in changes if change.affects_customers]:
        for skill in public:
            if skill.is_live and skill.published:
                require_servable(specialist, skill.published)
        require_room(specialist, public)
        raise_generation(specialist)
    now = timezone.now()
    for start in range(0, len(changes), _BATCH):
        _save(actor, specialist, batch := changes[start : start + _BATCH], now)
        on_saved(start + len(batch))
    if replaced := [c.after for c in changes if c.before and (c.publishes or c.archives)]:
        close_stale_reviews(actor, specialist, replaced)
    if public:
        after_publish(specialist)


def _save(actor: Actor, specialist: Specialist, changes: Sequence[Change], now: datetime) -> None:
    """In few statements, because on SQLite every other writer is waiting."""
    skills, versions, entries = [], [], []
    for change in changes:
        skill = change.after
        if change.publishes:
            skill.published_at = now - change.backdating
        if skill._state.adding:
            skill.set_sort_key()
            skills.append(skill)
        else:
            skill.save()
        if skill.published and skill.published._state.adding:
            versions.append(skill.published)
        generation = {"generation": specialist.generation} if change.affects_customers else {}
        for action, details in _audit_entries(change):
            entries.append(entry(actor, action, skill, specialist, **details, **generation))
    # They point to each other, but foreign keys are checked at the commit.
    Skill.across_organizations.bulk_create(skills)
    Version.across_organizations.bulk_create(versions)
    record_all(entries)


def commit_one(
    actor: Actor,
    skill: Skill,
    *,
    note: str = "",
    is_roll_back: bool = False,
    is_approved: bool = False,
    **fields: object,
) -> Skill:
    """Commit new values for a skill's fields. A call that changes nothing leaves no trace."""
    after = copy(skill)
    for name, value in fields.items():
        setattr(after, name, value)
    change = Change(
        before=skill, after=after, note=note, is_roll_back=is_roll_back, is_approved=is_approved
    )
    if change.moves:
        commit(actor, skill.specialist, [change])
    return after


def version_for(
    author: str, skill: Skill, definition: Definition, latest: Version | None, note: str
) -> Version:
    """The published or the latest version if it holds `definition`, or else a new, unsaved one."""
    for version in (skill.published, latest):
        if version and version.holds(definition):
            return version
    return Version(
        organization_id=skill.organization_id,
        skill=skill,
        number=latest.number + 1 if latest else 1,
        definition=definition.expanded(),
        term_count=len(definition.trigger.terms),
        example_count=len(definition.trigger.examples + definition.trigger.counter_examples),
        note=clean_text(note),
        author=author,
    )


def publish(
    actor: Actor, skill: Skill, *, note: str = "", revision: int | None = None, force: bool = False
) -> Skill:
    """Publish the draft; `revision` is the one that the caller saw.

    With `force`, saved tests that it breaks do not stop it.
    """

    def drafted(specialist: Specialist) -> Skill:
        current = current_skill(specialist, skill)
        require_free_to_publish(specialist)
        require_revision(current, revision)
        return current

    with guarded(actor, skill.specialist, proposal_for(skill.slug, drafted), force=force) as locked:
        return publish_locked(actor, drafted(locked), note)


def proposal_for(slug: str, drafted: Callable[[Specialist], Skill]) -> Proposal:
    """`drafted` gives the skill with the draft that is to be published, and saves nothing."""

    def catalog(specialist: Specialist) -> Catalog:
        skill = drafted(specialist)
        drafts = {skill: checked(skill)}
        require_working_calls(specialist, drafts)  # or the failing tests would hide the cause
        return as_if_published(specialist, drafts, timezone.now(), switch_on=False)

    return Proposal([slug], catalog)


def publish_locked(actor: Actor, skill: Skill, note: str = "") -> Skill:
    """The caller is inside `guarded`."""
    version = version_for(actor.name, skill, checked(skill), _latest(skill), note)
    return commit_one(actor, skill, published=version, note=note)


def publish_approved(actor: Actor, review: Review, definition: Definition) -> Skill:
    """Likewise. `definition` is the review's, and the version's author is whoever asked for it."""
    skill, note = review.skill, review.note
    version = version_for(review.requested_by, skill, definition, _latest(skill), note)
    return commit_one(actor, skill, published=version, note=note, is_approved=True)


def roll_back(
    actor: Actor, skill: Skill, number: int, *, note: str = "", revision: int | None = None
) -> Skill:
    """Publish the version with this number. The draft stays as it is."""
    with locked_skill(actor, skill) as skill:
        require_revision(skill, revision)
        version = skill.versions.filter(number=number).first()
        if version is None:
            raise Invalid.at("version", f"This skill has no version {number}.")
        return commit_one(actor, skill, published=version, note=note, is_roll_back=True)


def unpublish(actor: Actor, skill: Skill) -> Skill:
    with locked_skill(actor, skill) as skill:
        return commit_one(actor, skill, published=None)


def toggle(actor: Actor, skill: Skill, enabled: bool) -> Skill:
    with locked_skill(actor, skill) as skill:
        return commit_one(actor, skill, enabled=enabled)


def _latest(skill: Skill) -> Version | None:
    return skill.versions.order_by("-number").first()


def _require_approved(specialist: Specialist, change: Change) -> None:
    if change.is_approved or (version := change.after.published) is None:
        return
    if change.publishes and not change.is_roll_back:
        require_free_to_publish(specialist)
    elif change.moves and change.after.is_live:
        require_cleared(specialist, version)


def _audit_entries(change: Change) -> Iterator[tuple[str, dict[str, Any]]]:
    skill = change.after
    if change.archives:
        yield "skill.archive" if skill.archived_at else "skill.restore", {}
    elif change.switches:
        yield "skill.enable" if skill.enabled else "skill.disable", {}
    if change.publishes:
        old, new = change.before and change.before.published, skill.published
        action = "skill.roll_back" if change.is_roll_back else "skill.publish"
        details = {"version": new and new.number, "before": old and old.number}
        note = {"note": clean_text(change.note)} if change.note else {}
        yield action if new else "skill.unpublish", details | note

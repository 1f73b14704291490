from typing import Any

from django.utils import timezone

from skills.actions.audit import record, record_repeated
from skills.actions.drafts import checked, require_revision
from skills.actions.inputs import valid_slug
from skills.actions.locks import current_skill, locked_skill, locked_specialist
from skills.actions.publishing import publisher
from skills.actions.publishing.approval import require_free_to_publish
from skills.actions.publishing.guard import guarded
from skills.models import Skill, Specialist
from skills.models.tenancy import find
from skills.roles import Actor
from skills.services.errors import Invalid, SlugTaken
from skills.services.validation.cleaning import clean, same_json


def create_skill(
    actor: Actor,
    specialist: Specialist,
    slug: str,
    definition: dict[str, Any],
    *,
    publish: bool = False,
    force: bool = False,
    allow_errors: bool = False,
) -> Skill:
    """`allow_errors` keeps a draft that has errors; it never lets one be published."""

    def drafted(specialist: Specialist) -> Skill:
        if publish:
            require_free_to_publish(specialist)
        if specialist.skills.filter(slug=valid_slug(slug), archived_at__isnull=True).exists():
            raise SlugTaken(f'There is already a skill "{slug}".')
        skill = Skill(organization_id=actor.organization_id, specialist=specialist, slug=slug)
        # Publishing checks the draft itself.
        return _with_draft(skill, definition, check=not (allow_errors or publish))

    proposal = publisher.proposal_for(slug, drafted) if publish else None
    with guarded(actor, specialist, proposal, force=force) as locked:
        skill = drafted(locked)
        skill.save()
        record(actor, "skill.create", skill, locked, revision=skill.revision)
        return publisher.publish_locked(actor, skill) if publish else skill


def save_draft(
    actor: Actor,
    skill: Skill,
    definition: dict[str, Any],
    *,
    revision: int | None = None,
    publish: bool = False,
    force: bool = False,
    allow_errors: bool = False,
    automatic: bool = False,
) -> Skill:
    """`revision` is the one that the author started from. If publishing fails, nothing is saved.

    `automatic` saves that follow one another share an entry in the audit log.
    """

    def drafted(specialist: Specialist) -> Skill:
        current = current_skill(specialist, skill)
        if publish:
            require_free_to_publish(specialist)
        require_revision(current, revision)
        current.revision += 1
        return _with_draft(current, definition, check=not (allow_errors or publish))

    proposal = publisher.proposal_for(skill.slug, drafted) if publish else None
    with guarded(actor, skill.specialist, proposal, force=force) as locked:
        saved = drafted(locked)
        saved.save()
        audit = record_repeated if automatic else record
        audit(actor, "skill.save_draft", saved, locked, revision=saved.revision)
        return publisher.publish_locked(actor, saved) if publish else saved


def archive_skill(actor: Actor, skill: Skill) -> Skill:
    """Its versions and history stay, and its slug is free again."""
    with locked_skill(actor, skill) as skill:
        return publisher.commit_one(actor, skill, archived_at=timezone.now())


def restore_skill(actor: Actor, skill: Skill, other_slug: str) -> Skill:
    """It comes back disabled, and as `other_slug` if its own has been taken since."""
    with locked_specialist(actor, skill.specialist) as specialist:
        skill = find(specialist.skills.exclude(archived_at=None), pk=skill.pk)
        taken = set(specialist.skills.filter(archived_at=None).values_list("slug", flat=True))
        if {skill.slug, valid_slug(other_slug)} <= taken:
            raise SlugTaken(f'There is already a skill "{other_slug}".')
        slug = other_slug if skill.slug in taken else skill.slug
        return publisher.commit_one(actor, skill, slug=slug, archived_at=None, enabled=False)


def _with_draft(skill: Skill, definition: object, *, check: bool) -> Skill:
    if not isinstance(definition, dict):
        raise Invalid.at("definition", "This must be an object.")
    draft = clean(definition)
    skill.is_imported = skill.is_imported and same_json(draft, skill.draft)
    skill.draft = draft
    if check:
        checked(skill)
    return skill

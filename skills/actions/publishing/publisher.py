"""Moving a skill's pointer, and its switch. A call that changes nothing leaves no trace."""

from collections.abc import Callable

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.drafts import checked, require_revision
from skills.actions.locks import current_skill, locked_skill, raise_generation
from skills.actions.publishing.guard import Proposal, guarded
from skills.actions.publishing.live import require_fit_to_serve, require_room_for_examples
from skills.catalog.trial import as_if_published
from skills.models import Skill, Specialist, Version
from skills.roles import Actor
from skills.services.catalog import Catalog
from skills.services.definition import Definition
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean_text


def publish(
    actor: Actor, skill: Skill, *, note: str = "", revision: int | None = None, force: bool = False
) -> Skill:
    """Publish the draft; `revision` is the one that the caller saw.

    With `force`, saved tests that it breaks do not stop it.
    """

    def drafted(specialist: Specialist) -> Skill:
        current = current_skill(specialist, skill)
        require_revision(current, revision)
        return current

    with guarded(actor, skill.specialist, proposal_for(skill.slug, drafted), force=force) as locked:
        return publish_locked(actor, drafted(locked), note)


def proposal_for(slug: str, drafted: Callable[[Specialist], Skill]) -> Proposal:
    """`drafted` gives the skill with the draft that is to be published, and saves nothing."""

    def catalog(specialist: Specialist) -> Catalog:
        skill = drafted(specialist)
        return as_if_published(specialist, {skill: checked(skill)}, timezone.now(), switch_on=False)

    return Proposal([slug], catalog)


def publish_locked(actor: Actor, skill: Skill, note: str = "") -> Skill:
    """The caller is inside `guarded`."""
    definition = checked(skill)
    if not (skill.published and skill.published.holds(definition)):
        version = _version_holding(definition, actor, skill, note)
        _move_pointer(actor, "skill.publish", skill, version, note)
    return skill


def roll_back(
    actor: Actor, skill: Skill, number: int, *, note: str = "", revision: int | None = None
) -> Skill:
    """Publish the version with this number. The draft stays as it is."""
    with locked_skill(actor, skill) as skill:
        require_revision(skill, revision)
        version = skill.versions.filter(number=number).first()
        if version is None:
            raise Invalid.at("version", f"This skill has no version {number}.")
        if version.pk != skill.published_id:
            _move_pointer(actor, "skill.roll_back", skill, version, note)
        return skill


def unpublish(actor: Actor, skill: Skill) -> Skill:
    with locked_skill(actor, skill) as skill:
        if skill.published_id:
            _move_pointer(actor, "skill.unpublish", skill, None)
        return skill


def toggle(actor: Actor, skill: Skill, enabled: bool) -> Skill:
    with locked_skill(actor, skill) as skill:
        if enabled != skill.enabled:
            had_effect, skill.enabled = skill.has_effect, enabled
            _commit(actor, "skill.enable" if enabled else "skill.disable", skill, had_effect, {})
        return skill


def _version_holding(definition: Definition, actor: Actor, skill: Skill, note: str) -> Version:
    latest = skill.versions.order_by("-number").first()
    if latest and latest.holds(definition):
        return latest
    version = version_after(latest, definition, actor, skill, note)
    version.save()
    return version


def version_after(
    latest: Version | None, definition: Definition, actor: Actor, skill: Skill, note: str
) -> Version:
    """Not yet saved."""
    return Version(
        organization_id=skill.organization_id,
        skill=skill,
        number=latest.number + 1 if latest else 1,
        definition=definition.expanded(),
        term_count=len(definition.trigger.terms),
        example_count=len(definition.trigger.examples + definition.trigger.counter_examples),
        note=clean_text(note),
        author=actor.name,
    )


def _move_pointer(
    actor: Actor, action: str, skill: Skill, version: Version | None, note: str = ""
) -> None:
    details: dict[str, object] = {
        "version": version.number if version else None,
        "before": skill.published.number if skill.published else None,
    }
    if note:
        details["note"] = clean_text(note)
    if version and version.example_count:
        require_room_for_examples(skill, version)
    had_effect = skill.has_effect
    skill.published, skill.published_at = version, timezone.now()
    _commit(actor, action, skill, had_effect, details)


def _commit(
    actor: Actor, action: str, skill: Skill, had_effect: bool, details: dict[str, object]
) -> None:
    if skill.is_live and skill.published:
        require_fit_to_serve(skill, skill.published)
    if skill.has_effect or had_effect:
        details["generation"] = raise_generation(skill.specialist)
    skill.save()
    record(actor, action, skill, skill.specialist, **details)

"""What the editor and the settings page save. Neither writes over a change that it has not seen."""

from collections.abc import Mapping
from typing import Any

from skills.actions.locks import lock, locked_organization, locked_specialist
from skills.actions.skills import save_draft
from skills.actions.specialists import update_specialist
from skills.models import ItemIds, Skill, Specialist
from skills.roles import Ability, Actor
from skills.services.definition import Definition
from skills.services.definition.limiting import require_within_limits
from skills.services.errors import StaleRevision
from skills.services.validation.digests import digest


def autosave(
    actor: Actor, skill: Skill, draft: dict[str, Any], revision: int, item_ids: list[str]
) -> Skill:
    require_within_limits(Definition, draft, skill.draft)
    with locked_specialist(actor, skill.specialist):
        saved = save_draft(
            actor, skill, draft, revision=revision, allow_errors=True, automatic=True
        )
        ItemIds.objects.of(actor.organization_id).update_or_create(
            organization_id=actor.organization_id,
            skill=saved,
            defaults={"revision": saved.revision, "ids": item_ids},
        )
        return saved


def item_ids_of(skill: Skill) -> list[str]:
    """There are none if anything but the editor wrote this revision."""
    rows = ItemIds.objects.of(skill.organization_id).filter(skill=skill, revision=skill.revision)
    return rows.values_list("ids", flat=True).first() or []


def save_settings(
    actor: Actor, specialist: Specialist, changes: Mapping[str, Any], revision: str
) -> Specialist:
    with locked_organization(actor, Ability.AUTHOR):
        if revision != settings_revision(lock(actor, specialist)):
            raise StaleRevision("The settings have changed since this page was opened.")
        return update_specialist(actor, specialist, changes)


def settings_revision(specialist: Specialist) -> str:
    return digest([specialist.slug, specialist.name, specialist.stored_settings])

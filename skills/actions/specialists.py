from collections.abc import Mapping
from typing import Any

from skills.actions.audit import follow_slug, record
from skills.actions.locks import lock, locked_organization, raise_generation
from skills.actions.publishing.live import require_locale_unneeded, require_uncalled
from skills.models import Checklist, ModelConnection, Specialist, Tool
from skills.models.specialist import MODEL_SETTINGS
from skills.roles import Ability, Actor
from skills.services.checks import check_settings
from skills.services.definition.draft_language import with_explicit_language
from skills.services.definition.fields import Name, Slug
from skills.services.definition.limiting import require_within_limits
from skills.services.errors import Forbidden, Invalid, Problem, SlugTaken
from skills.services.settings import SpecialistSettings
from skills.services.validation.cleaning import clean
from skills.services.validation.parsing import parse
from skills.tools.hand_overs import hand_over_fault


class SpecialistSpec(SpecialistSettings):
    """A specialist as authors write it. The name defaults to the slug."""

    slug: Slug
    name: Name = ""


class OnlyForOwners(Forbidden):
    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def create_specialist(actor: Actor, data: Mapping[str, Any]) -> Specialist:
    with locked_organization(actor, Ability.AUTHOR):
        specialist = Specialist(organization_id=actor.organization_id)
        _fill(actor, specialist, data)
        specialist.save()
        Checklist(organization_id=actor.organization_id, specialist=specialist).save()
        record(actor, "specialist.create", specialist, specialist, generation=specialist.generation)
        return specialist


def update_specialist(
    actor: Actor, specialist: Specialist, changes: Mapping[str, Any]
) -> Specialist:
    """Each key of `changes` replaces that setting whole; the others stay."""
    with locked_organization(actor, Ability.AUTHOR):
        specialist = lock(actor, specialist)
        before, bound = _as_written(specialist), set(specialist.tool_names)
        old_slug = specialist.slug
        _fill(actor, specialist, {**before, **changes})
        require_uncalled(specialist, bound.difference(specialist.tool_names))
        after = _as_written(specialist)
        if any(before.get(key) and not after.get(key) for key in ("region", "time_zone")):
            require_locale_unneeded(specialist)
        language = before.get("default_language", SpecialistSettings().default_language)
        if language != specialist.settings.default_language:
            _keep_drafts_in(language, specialist)
        if changed := [key for key in after if after[key] != before.get(key)]:
            specialist.save()
            follow_slug(specialist, old_slug)
            details = {"changed": changed, "generation": raise_generation(specialist)}
            if "tools" in changed:
                now = set(specialist.tool_names)
                details |= {"allowed": sorted(now - bound), "withdrawn": sorted(bound - now)}
            record(actor, "specialist.update", specialist, specialist, **details)
        return specialist


def _keep_drafts_in(language: str, specialist: Specialist) -> None:
    """Archived ones too. The new revision keeps an open editor from saving plain strings back."""
    for skill in specialist.skills.all():
        if (explicit := with_explicit_language(skill.draft, language)) != skill.draft:
            skill.draft, skill.revision = explicit, skill.revision + 1
            skill.save(update_fields=["draft", "revision"])


def _as_written(specialist: Specialist) -> dict[str, Any]:
    # Not through `settings`, so that a setting that no longer parses can be replaced.
    stored = specialist.stored_settings if isinstance(specialist.stored_settings, dict) else {}
    return {"slug": specialist.slug, "name": specialist.name, **stored}


def _fill(actor: Actor, specialist: Specialist, data: Mapping[str, Any]) -> None:
    data = clean(dict(data))
    require_within_limits(SpecialistSpec, data, specialist.stored_settings)
    spec = _parse(data)
    _require_allowed(actor, specialist, spec)
    missing = [*_missing_tools(specialist, spec.tools), *_missing_models(specialist, spec)]
    if problems := [*check_settings(spec), *missing, *_unfit_hand_over_tool(specialist, spec)]:
        raise Invalid(problems)
    others = Specialist.objects.of(specialist.organization_id).exclude(pk=specialist.pk)
    if others.filter(slug=spec.slug).exists():
        raise SlugTaken(f'There is already a specialist "{spec.slug}".')
    specialist.slug, specialist.name = spec.slug, spec.name.strip() or spec.slug
    # Only what was set is stored, so the rest follows the product's defaults.
    chosen = spec.model_fields_set - {"slug", "name"}
    specialist.stored_settings = spec.model_dump(mode="json", include=chosen)


def _require_allowed(actor: Actor, specialist: Specialist, spec: SpecialistSpec) -> None:
    if specialist.requires_approval and not actor.can(Ability.MANAGE):
        if not spec.require_approval:
            raise OnlyForOwners("require_approval", "Only an owner can turn approval off.")
        if spec.slug != specialist.slug:  # another specialist could take over its hosts' calls
            raise OnlyForOwners("slug", "While approval is on, only an owner can change this slug.")
    if actor.specialist_id:  # or it could help itself to another specialist's tools
        tools = {*spec.tools, spec.hand_over_tool} - {None, *specialist.used_tool_names}
        models = {spec.model, spec.fallback_model} - {None, *specialist.model_names}
        if tools or models:
            raise Forbidden("A key that is limited to one specialist cannot add tools or models.")


def _parse(data: Mapping[str, Any]) -> SpecialistSpec:
    """Twice, because plain strings stand for a default language that is itself in the data."""
    language = parse(SpecialistSpec, data).default_language
    return parse(SpecialistSpec, data, default_language=language)


def _missing_tools(specialist: Specialist, names: list[str]) -> list[Problem]:
    existing = set(Tool.objects.of(specialist.organization_id).values_list("name", flat=True))
    return [
        Problem(f"tools.{index}", f'There is no tool "{name}". Create it first.')
        for index, name in enumerate(names)
        if name not in existing
    ]


def _unfit_hand_over_tool(specialist: Specialist, settings: SpecialistSettings) -> list[Problem]:
    if not (name := settings.hand_over_tool):
        return []
    tool = Tool.objects.of(specialist.organization_id).filter(name=name).first()
    fault = hand_over_fault(tool) if tool else f'There is no tool "{name}". Create it first.'
    return [Problem("hand_over_tool", fault)] if fault else []


def _missing_models(specialist: Specialist, settings: SpecialistSettings) -> list[Problem]:
    connections = ModelConnection.objects.of(specialist.organization_id)
    return [
        Problem(key, f'There is no model connection "{name}". Create it first.')
        for key in MODEL_SETTINGS
        if (name := getattr(settings, key)) and not connections.filter(name=name).exists()
    ]

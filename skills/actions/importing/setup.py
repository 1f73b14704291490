"""The settings and tools in an import, which are taken together or not at all."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any

from skills.actions.importing.tools import ToolPlan, plan_tools, save_tools
from skills.actions.publishing.live import require_locale_unneeded
from skills.actions.specialists import update_specialist
from skills.catalog.usage import has_threads
from skills.import_export.bundle import errors_at
from skills.import_export.skill_set import Setup
from skills.models import ModelConnection, Specialist, Tool
from skills.models.specialist import MODEL_SETTINGS
from skills.roles import Actor
from skills.services.checks import check_settings
from skills.services.errors import Forbidden, Invalid, Problem
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse
from skills.tools.hand_overs import hand_over_fault

_HOW_TO_TAKE = (
    "The settings and tools in the file were not taken. They differ in: {}. To take them, "
    "import with ?settings=true or --with-settings."
)
_LIMITED_KEY = "A key that is limited to one specialist cannot take a file's settings and tools."


@dataclass
class SetupPlan:
    """What taking them would change, whether or not they are taken."""

    is_taken: bool = False
    before: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # those that change
    tools: ToolPlan = field(default_factory=ToolPlan)
    notes: list[Problem] = field(default_factory=list)

    @property
    def differences(self) -> list[str]:
        return [*self.settings, *(f'the tool "{each.name}"' for each in self.tools.changes)]

    @property
    def changes_anything(self) -> bool:
        return self.is_taken and bool(self.differences)

    def applied_to(self, specialist: Specialist) -> Specialist:
        """The specialist as it will be, unsaved."""
        after = copy(specialist)
        if self.is_taken:
            after.stored_settings = specialist.stored_settings | self.settings
        return after


def plan_setup(
    actor: Actor, specialist: Specialist, setup: Setup | None, take: bool | None
) -> SetupPlan:
    """Unless `take` says, they are taken by a specialist that has no skills."""
    if setup is None:
        return SetupPlan()
    if actor.specialist_id:  # tools belong to the whole organization
        if take:
            raise Forbidden(_LIMITED_KEY)
        return SetupPlan(notes=[Problem(setup.source, _LIMITED_KEY)] if take is None else [])
    is_empty = not specialist.skills.filter(archived_at=None).exists()
    plan = SetupPlan(is_empty if take is None else take)
    plan.before = specialist.settings.model_dump(mode="json")
    may_update = bool(take) or not plan.is_taken  # an offer shows what asking would change
    plan.tools = plan_tools(specialist, setup.tools, setup.source, may_update=may_update)
    with errors_at(setup.source, "settings"):
        wanted = _parse(plan.before | setup.settings).model_dump(mode="json")
        notes = _keep_to_what_exists(specialist, wanted, plan.before, plan.tools.after)
        notes += _keep_history(specialist, wanted, plan.before)
        notes += _keep_approval(wanted, plan.before)
        plan.settings = {key: value for key, value in wanted.items() if value != plan.before[key]}
        if plan.is_taken:
            _require_usable(plan.applied_to(specialist), plan.settings)
    if plan.is_taken:
        plan.notes = plan.tools.notes + [Problem(setup.source, note) for note in notes]
    elif take is None and plan.differences:
        message = _HOW_TO_TAKE.format(", ".join(plan.differences))
        plan.notes = [Problem(setup.source, message)]
    return plan


def save_setup(actor: Actor, specialist: Specialist, plan: SetupPlan) -> dict[str, str]:
    """Returns new tools' signing secrets. The caller holds the organization's lock and its own."""
    if not plan.changes_anything:
        return {}
    secrets = save_tools(actor, plan.tools.changes)
    update_specialist(actor, specialist, plan.settings)
    specialist.refresh_from_db()
    return secrets


def _parse(data: dict[str, Any]) -> SpecialistSettings:
    language = parse(SpecialistSettings, data).default_language
    return parse(SpecialistSettings, data, default_language=language)


def _keep_to_what_exists(
    specialist: Specialist, wanted: dict[str, Any], before: dict[str, Any], tools: dict[str, Tool]
) -> list[str]:
    """Takes out of `wanted` what the organization lacks, and says so."""
    notes = [
        f'There is no tool "{name}" here, so it is not bound.'
        for name in wanted["tools"]
        if name not in tools
    ]
    # Nothing is unbound, since a skill that is not in the files may call it.
    bound = [*before["tools"], *(name for name in wanted["tools"] if name in tools)]
    wanted["tools"] = list(dict.fromkeys(bound))

    def keep(key: str, why: str) -> None:
        wanted[key] = before[key]
        notes.append(f"The setting {key} is not taken. {why}")

    if name := wanted["hand_over_tool"]:
        fault = (
            hand_over_fault(tools[name]) if name in tools else f'There is no tool "{name}" here.'
        )
        if fault:
            keep("hand_over_tool", fault)
    connections = ModelConnection.objects.of(specialist.organization_id)
    has_named_model = bool(wanted["model"])
    for key in MODEL_SETTINGS:
        if (name := wanted[key]) and not connections.filter(name=name).exists():
            keep(key, f'There is no model connection "{name}" here. Create it, and choose it.')
    if has_named_model and not wanted["model"]:
        if wanted["fallback_model"]:
            keep("fallback_model", "It needs a model.")
        if wanted["classify"] == "model":
            keep("classify", "It needs a model.")
    return notes


def _keep_history(
    specialist: Specialist, wanted: dict[str, Any], before: dict[str, Any]
) -> list[str]:
    """How long real conversations are kept is never a file's decision."""
    if (days := wanted["retention_days"]) == before["retention_days"]:
        return []
    if days and not has_threads(specialist):
        return [f"As in the original, conversations will be deleted after {days:,} days."]
    wanted["retention_days"] = before["retention_days"]
    return [
        "The setting retention_days is not taken, since it decides when conversations are "
        "deleted. Change it in the specialist's settings."
    ]


def _keep_approval(wanted: dict[str, Any], before: dict[str, Any]) -> list[str]:
    if wanted["require_approval"] or not before["require_approval"]:
        return []
    wanted["require_approval"] = True
    return ["The setting require_approval stays on. An owner can turn it off in the settings."]


def _require_usable(specialist: Specialist, changes: dict[str, Any]) -> None:
    if problems := check_settings(specialist.settings):
        raise Invalid(problems)
    if any(key in changes and not changes[key] for key in ("region", "time_zone")):
        require_locale_unneeded(specialist)

"""The tools in an import. They belong to the organization, so an existing one seldom changes."""

from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from skills.actions.exporting import bundled_tool
from skills.actions.tools import create_tool, update_tool
from skills.import_export.bundle import errors_at
from skills.import_export.tools import BundledTool
from skills.models import Specialist, Tool
from skills.roles import Actor
from skills.services.errors import Problem
from skills.services.validation.parsing import parse
from skills.tools import ToolSpec
from skills.tools.hand_overs import hand_over_fault

_ADDRESS = {"url", "function"}


@dataclass(frozen=True)
class ToolChange:
    name: str
    is_new: bool
    fields: dict[str, Any]  # all of a new tool's, or those that change


@dataclass
class ToolPlan:
    changes: list[ToolChange] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    # All the organization's, by name, as they will be. Nothing saves these.
    after: dict[str, Tool] = field(default_factory=dict, compare=False)


def plan_tools(
    specialist: Specialist, tools: list[BundledTool], source: str, *, may_update: bool
) -> ToolPlan:
    plan = ToolPlan(after={tool.name: tool for tool in Tool.objects.of(specialist.organization_id)})
    specialists = list(Specialist.objects.of(specialist.organization_id).order_by("slug"))

    def note(message: str) -> None:
        plan.notes.append(Problem(source, f'The tool "{imported.name}" {message}'))

    for index, imported in enumerate(tools):
        if imported.function and imported.function not in settings.SKILLENGINE_PYTHON_TOOLS:
            note(f'is left out: the function "{imported.function}" is not registered here.')
            continue
        with errors_at(source, "tools", index):
            fields = parse(ToolSpec, imported.spec).model_dump(exclude={"headers"})
        if (tool := plan.after.get(imported.name)) is None:
            plan.changes.append(ToolChange(imported.name, True, fields))
            plan.after[imported.name] = Tool(**fields)
            if lacking := ", ".join([*imported.header_names, *imported.secret_query_names]):
                note(f"comes without its secrets. Give it these under Tools: {lacking}.")
            continue
        stored = bundled_tool(tool)
        changed = {key: value for key, value in fields.items() if value != getattr(stored, key)}
        if not changed:
            continue
        users = [each for each in specialists if tool.name in each.used_tool_names]
        after = Tool(**fields)
        if others := [each.slug for each in users if each != specialist]:
            why = f"it is also used by {', '.join(others)}"
        elif changed.keys() & _ADDRESS and (stored.header_names or stored.secret_query_names):
            why = "its secrets would go to another address"
        elif specialist.hand_over_tool_name == tool.name and hand_over_fault(after):
            why = "it could no longer take hand-overs"
        elif not may_update:
            why = "the import was not asked to take settings"
        else:
            plan.changes.append(
                ToolChange(tool.name, False, changed | {"read_only": after.read_only})
            )
            plan.after[tool.name] = after
            continue
        note(f"differs from the one here in its {', '.join(changed)}. It stays as it is: {why}.")
    return plan


def save_tools(actor: Actor, changes: list[ToolChange]) -> dict[str, str]:
    """Returns the signing secrets of the new tools that have a URL, by name."""
    secrets = {}
    for change in changes:
        if change.is_new:
            tool, secret = create_tool(actor, change.fields)
            if tool.url:
                secrets[tool.name] = secret
        else:
            tool = Tool.objects.of(actor.organization_id).get(name=change.name)
            update_tool(actor, tool, change.fields)
    return secrets

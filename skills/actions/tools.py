import time
from collections.abc import Mapping
from typing import Any

from skills.actions.audit import record
from skills.actions.locks import lock, locked_organization, raise_generation
from skills.actions.publishing.live import require_uncalled
from skills.encryption import seal
from skills.models import Specialist, Tool
from skills.roles import Ability, Actor
from skills.services.errors import Invalid, SlugTaken, ToolInUse
from skills.services.validation.cleaning import clean
from skills.services.validation.parsing import parse
from skills.tools import ToolSpec, new_signing_secret
from skills.tools.guard import origin_of
from skills.tools.hand_overs import hand_over_fault
from skills.tools.secret_headers import secret_values

_OLD_SECRET_SECONDS = 24 * 3_600
_OLD_SECRETS = 10


def create_tool(actor: Actor, data: Mapping[str, Any]) -> tuple[Tool, str]:
    """The tool, and its signing secret, which is never shown again."""
    with locked_organization(actor, Ability.AUTHOR):
        secret = new_signing_secret()
        tool = Tool(organization_id=actor.organization_id, sealed_signing_secret=seal(secret))
        _fill(tool, data)
        if Tool.objects.of(actor.organization_id).filter(name=tool.name).exists():
            raise SlugTaken(f'There is already a tool "{tool.name}".')
        tool.save()
        record(actor, "tool.create", tool)
        return tool, secret


def update_tool(actor: Actor, tool: Tool, changes: Mapping[str, Any]) -> Tool:
    """Each key of `changes` replaces that field whole; the others, `headers` too, stay."""
    with locked_organization(actor, Ability.AUTHOR):
        tool = lock(actor, tool)
        if changes.get("name", tool.name) != tool.name:
            raise Invalid.at("name", "A tool's name cannot change: skills refer to it.")
        before = _as_written(tool)
        kept = dict(before)
        if any(changes.get(field, kept[field]) != kept[field] for field in ("method", "function")):
            del kept["read_only"]  # what was true of a GET is not true of a POST
        _fill(tool, kept | dict(changes))
        after = _as_written(tool)
        has_moved = origin_of(after["url"]) != origin_of(before["url"])
        if has_moved and "headers" not in changes and secret_values(after["headers"]):
            raise Invalid.at(
                "headers",
                "Stored headers do not follow a tool to another scheme, host or port. "
                "Give them again, or give none.",
            )
        if fault := hand_over_fault(tool):
            _require_no_hand_overs(actor, tool, fault)
        # Names only: a header's value, or even a URL, may be a secret.
        if changed := [field for field in after if after[field] != before[field]]:
            tool.save()
            generations = {each.slug: raise_generation(each) for each in _users(actor, tool)}
            record(actor, "tool.update", tool, changed=changed, generations=generations)
        return tool


def rotate_secret(actor: Actor, tool: Tool) -> Tool:
    """Every secret of the last day signs too: whichever the service has, no call fails."""
    with locked_organization(actor, Ability.AUTHOR):
        tool = lock(actor, tool)
        if len(old := tool.old_secrets) >= _OLD_SECRETS:
            raise Invalid.at("", f"A signing secret can be replaced {_OLD_SECRETS} times in a day.")
        old[tool.signing_secret] = time.time() + _OLD_SECRET_SECONDS
        tool.sealed_old_secrets, tool.sealed_signing_secret = seal(old), seal(new_signing_secret())
        tool.save()
        generations = {each.slug: raise_generation(each) for each in _users(actor, tool)}
        record(actor, "tool.rotate_secret", tool, generations=generations)
        return tool


def delete_tool(actor: Actor, tool: Tool) -> None:
    """Also unbinds it, so that a later tool of the same name is not bound by accident."""
    with locked_organization(actor, Ability.AUTHOR):
        tool = lock(actor, tool)
        _require_no_hand_overs(actor, tool, "Change that setting first.")
        generations = {}
        for specialist in _users(actor, tool):
            require_uncalled(specialist, {tool.name})
            kept = [name for name in specialist.tool_names if name != tool.name]
            specialist.stored_settings["tools"] = kept
            specialist.save()
            generations[specialist.slug] = raise_generation(specialist)
        record(actor, "tool.delete", tool, generations=generations)
        tool.delete()


def _require_no_hand_overs(actor: Actor, tool: Tool, advice: str) -> None:
    specialists = Specialist.objects.of(actor.organization_id).order_by("slug")
    if users := [each.slug for each in specialists if each.hand_over_tool_name == tool.name]:
        raise ToolInUse(f'"{tool.name}" is the hand-over tool of {", ".join(users)}. {advice}')


def _users(actor: Actor, tool: Tool) -> list[Specialist]:
    """The specialists that it is bound to, locked. The organization's lock holds bindings still."""
    specialists = Specialist.objects.of(actor.organization_id).order_by("slug")
    return [lock(actor, each) for each in specialists if tool.name in each.tool_names]


def _as_written(tool: Tool) -> dict[str, Any]:
    return {field: getattr(tool, field) for field in ToolSpec.model_fields}


def _fill(tool: Tool, data: Mapping[str, Any]) -> None:
    fields = parse(ToolSpec, clean(dict(data)), is_new=True).model_dump()
    tool.sealed_headers = seal(fields.pop("headers"))
    for field, value in fields.items():
        setattr(tool, field, value)

"""The flows that a step may call, with what each takes and hands back."""

from contextlib import suppress
from typing import Any

from skills.catalog.live import catalog_of
from skills.models import Skill
from skills.services.definition import Definition
from skills.services.errors import Invalid
from skills.services.flow import paths
from skills.services.validation.parsing import parse


def callable_flows(caller: Skill) -> list[dict[str, Any]]:
    """A live flow is described by its live version, and any other by its draft."""
    specialist = caller.specialist
    live = catalog_of(specialist).skills
    others = specialist.skills.filter(archived_at=None).exclude(pk=caller.pk)
    flows = []
    for skill in sorted(others, key=lambda other: other.name.casefold()):
        served = live.get(str(skill.id))
        if (served.definition.kind if served else skill.kind) != "flow":
            continue
        definition = served.definition if served else _draft(skill)
        about = {"slug": skill.slug, "name": skill.name, "isLive": served is not None}
        flows.append(about | {"needs": _needs(definition), "stores": _stores(definition)})
    return flows


def _draft(skill: Skill) -> Definition:
    with suppress(Invalid):
        return parse(Definition, skill.draft)
    return Definition(name=skill.slug)


def _needs(definition: Definition) -> list[str]:
    """The keys that it reads but no step of its own stores."""
    looked_up = (path for step in definition.steps for _, path in step.paths_looked_up())
    split = (paths.split(path, "collected_data") for path in looked_up)
    keys = (parts[0] for root, *parts in split if root == "collected_data" and parts)
    return [key for key in dict.fromkeys(keys) if key and key not in definition.writers]


def _stores(definition: Definition) -> dict[str, str | None]:
    """Its keys, each with its type of answer if a question stores it."""
    types = {step.input_key: step.input_validation.type for step in definition.questions}
    return {key: types.get(key) for key in definition.writers}

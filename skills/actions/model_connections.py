from collections.abc import Mapping
from typing import Any

from skills.actions.audit import record
from skills.actions.locks import lock, locked_organization
from skills.encryption import seal
from skills.language_models.spec import ModelConnectionSpec, destination
from skills.models import ModelConnection, Specialist
from skills.roles import Ability, Actor
from skills.services.errors import ModelInUse, SlugTaken
from skills.services.validation.cleaning import clean
from skills.services.validation.parsing import parse

_PLAIN_FIELDS = ("name", "provider", "model", "base_url", "timeout_seconds")


def create_connection(actor: Actor, data: Mapping[str, Any]) -> ModelConnection:
    with locked_organization(actor, Ability.AUTHOR):
        connection = ModelConnection(organization_id=actor.organization_id)
        _fill(connection, data)
        connection.save()
        record(actor, "model.create", connection)
        return connection


def update_connection(
    actor: Actor, connection: ModelConnection, changes: Mapping[str, Any]
) -> ModelConnection:
    """Each key of `changes` replaces that field. A key stays only while its destination does."""
    with locked_organization(actor, Ability.AUTHOR):
        connection = lock(actor, connection)
        before, sealed_before = _as_written(connection), connection.sealed_api_key
        _fill(connection, before | dict(changes))
        after = _as_written(connection)
        if after["name"] != before["name"]:
            _require_unused(actor, before["name"])
        if "api_key" not in changes and destination(after) == destination(before):
            connection.sealed_api_key = sealed_before
        changed = [field for field in after if after[field] != before[field]]
        if connection.sealed_api_key != sealed_before:
            changed.append("api_key")
        if changed:
            connection.failures, connection.last_error = 0, ""
            connection.save()
            record(actor, "model.update", connection, changed=changed)
        return connection


def delete_connection(actor: Actor, connection: ModelConnection) -> None:
    with locked_organization(actor, Ability.AUTHOR):
        connection = lock(actor, connection)
        _require_unused(actor, connection.name)
        record(actor, "model.delete", connection)
        connection.delete()


def _require_unused(actor: Actor, name: str) -> None:
    """The organization's lock holds the specialists' settings still."""
    specialists = Specialist.objects.of(actor.organization_id).order_by("slug")
    if users := [each.slug for each in specialists if name in each.model_names]:
        raise ModelInUse(
            f'"{name}" is the model or the fallback model of {", ".join(users)}. '
            "Change that setting first."
        )


def _as_written(connection: ModelConnection) -> dict[str, Any]:
    return {field: getattr(connection, field) for field in _PLAIN_FIELDS}


def _fill(connection: ModelConnection, data: Mapping[str, Any]) -> None:
    spec = parse(ModelConnectionSpec, clean(dict(data)))
    others = ModelConnection.objects.of(connection.organization_id).exclude(pk=connection.pk)
    if others.filter(name=spec.name).exists():
        raise SlugTaken(f'There is already a model connection "{spec.name}".')
    for field in _PLAIN_FIELDS:
        setattr(connection, field, getattr(spec, field) or "")
    connection.sealed_api_key = seal(spec.api_key) if spec.api_key else ""

import secrets
from datetime import timedelta

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.inputs import valid_name, valid_role
from skills.actions.locks import lock, locked_organization
from skills.models import ApiKey, Specialist
from skills.roles import KEY_ROLES, Ability, Actor
from skills.services.errors import Invalid

_SHOWN_CHARS = 11
_MOST_DAYS = 3_650


def create_key(
    actor: Actor,
    role: str,
    name: str = "",
    *,
    specialist: Specialist | None = None,
    days: int | None = None,
) -> tuple[ApiKey, str]:
    """The row, and the key itself, which is not stored and cannot be shown again.

    It reaches only `specialist` if one is given, and expires after `days` if they are.
    """
    if days is not None and not 1 <= days <= _MOST_DAYS:
        raise Invalid.at("days", f"A key can last from 1 to {_MOST_DAYS:,} days.")
    with locked_organization(actor, Ability.MANAGE):
        key = f"se_{secrets.token_urlsafe(36)}"
        api_key = ApiKey(
            organization_id=actor.organization_id,
            name=valid_name(name),
            role=valid_role(role, KEY_ROLES),
            prefix=key[:_SHOWN_CHARS],
            digest=ApiKey.digest_of(key),
            made_by=actor.person,
            specialist=specialist and lock(actor, specialist),
            expires_at=timezone.now() + timedelta(days) if days else None,
        )
        api_key.save()
        record(actor, "key.create", api_key, specialist, role=role)
        return api_key, key


def revoke_key(actor: Actor, api_key: ApiKey) -> ApiKey:
    with locked_organization(actor, Ability.MANAGE):
        api_key = lock(actor, api_key)
        if api_key.revoked_at is None:
            api_key.revoked_at = timezone.now()
            api_key.save()
            record(actor, "key.revoke", api_key, role=api_key.role)
        return api_key

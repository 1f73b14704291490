import secrets

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.inputs import valid_name, valid_role
from skills.actions.locks import lock, locked_organization
from skills.models import ApiKey
from skills.roles import KEY_ROLES, Ability, Actor

_SHOWN_CHARS = 11


def create_key(actor: Actor, role: str, name: str = "") -> tuple[ApiKey, str]:
    """The row, and the key itself, which is not stored and cannot be shown again."""
    with locked_organization(actor, Ability.MANAGE):
        key = f"se_{secrets.token_urlsafe(36)}"
        api_key = ApiKey(
            organization_id=actor.organization_id,
            name=valid_name(name),
            role=valid_role(role, KEY_ROLES),
            prefix=key[:_SHOWN_CHARS],
            digest=ApiKey.digest_of(key),
        )
        api_key.save()
        record(actor, "key.create", api_key, role=role)
        return api_key, key


def revoke_key(actor: Actor, api_key: ApiKey) -> ApiKey:
    with locked_organization(actor, Ability.MANAGE):
        api_key = lock(actor, api_key)
        if api_key.revoked_at is None:
            api_key.revoked_at = timezone.now()
            api_key.save()
            record(actor, "key.revoke", api_key, role=api_key.role)
        return api_key

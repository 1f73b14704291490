"""Whom a key stands for. Every turn asks, so it is one plain statement, as in the turn's store."""

from dataclasses import dataclass
from uuid import UUID

from skills.models import ApiKey
from skills.models.plain_sql import PlainSql, as_uuid
from skills.roles import Actor

_FIND = """
    SELECT k.id, k.organization_id, k.name, k.prefix, k.role, o.slug, s.id
    FROM skills_apikey k
    JOIN skills_organization o ON o.id = k.organization_id
    LEFT JOIN skills_specialist s ON s.organization_id = k.organization_id AND s.slug = ?
    WHERE k.digest = ? AND k.revoked_at IS NULL
"""


@dataclass(frozen=True)
class Bearer:
    id: UUID  # the key's
    organization_slug: str
    actor: Actor
    specialist_id: UUID | None  # of the one that the address names, if the organization has it


def bearer_of(key: str, specialist_slug: str | None) -> Bearer | None:
    if not (rows := PlainSql().run(_FIND, [specialist_slug, ApiKey.digest_of(key)])):
        return None
    key_id, organization_id, name, prefix, role, organization_slug, specialist_id = rows[0]
    actor = Actor.key(as_uuid(organization_id), name or prefix, role)
    return Bearer(
        as_uuid(key_id), organization_slug, actor, specialist_id and as_uuid(specialist_id)
    )

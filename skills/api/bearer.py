"""Whom a key stands for. Every turn asks, so it is one plain statement, as in the turn's store."""

from dataclasses import dataclass
from uuid import UUID

from skills.models import ApiKey
from skills.models.plain_sql import PlainSql, as_uuid
from skills.roles import Actor

_FIND = """
    SELECT k.id, k.organization_id, k.name, k.prefix, k.role,
           o.slug AS organization_slug, s.id AS specialist_id
    FROM skills_apikey k
    JOIN skills_organization o ON o.id = k.organization_id
    LEFT JOIN skills_specialist s ON s.organization_id = k.organization_id AND s.slug = :slug
    WHERE k.digest = :digest AND k.revoked_at IS NULL
"""


@dataclass(frozen=True)
class Bearer:
    id: UUID  # the key's
    organization_slug: str
    actor: Actor
    specialist_id: UUID | None  # of the one that the address names, if the organization has it


def bearer_of(key: str, specialist_slug: str | None) -> Bearer | None:
    rows = PlainSql().run(_FIND, {"slug": specialist_slug, "digest": ApiKey.digest_of(key)})
    if not rows:
        return None
    row = rows[0]
    actor = Actor.key(as_uuid(row["organization_id"]), row["name"], row["role"], row["prefix"])
    specialist_id = row["specialist_id"] and as_uuid(row["specialist_id"])
    return Bearer(as_uuid(row["id"]), row["organization_slug"], actor, specialist_id)

"""Whom a key stands for. Every turn asks, so it is one plain statement, as in the turn's store."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import Error, connection

from skills.models import ApiKey
from skills.models.outages import is_outage
from skills.models.plain_sql import PlainSql, as_uuid
from skills.roles import Actor

_LAST_USE_IS_OLD = "(last_used_at IS NULL OR last_used_at < {from_now})"
_A_MINUTE_AGO = {"seconds": -60}
_FIND = f"""
    SELECT k.id, k.organization_id, k.name, k.prefix, k.role, k.made_by,
           k.specialist_id AS limited_to, {_LAST_USE_IS_OLD} AS last_use_is_old,
           o.slug AS organization_slug, s.id AS specialist_id
    FROM skills_apikey k
    JOIN skills_organization o ON o.id = k.organization_id
    LEFT JOIN skills_specialist s ON s.organization_id = k.organization_id AND s.slug = :slug
    WHERE k.digest = :digest AND k.revoked_at IS NULL
      AND (k.expires_at IS NULL OR k.expires_at > {{now}})
"""
_NOTE_USE = f"UPDATE skills_apikey SET last_used_at = {{now}} WHERE id = :id AND {_LAST_USE_IS_OLD}"


@dataclass(frozen=True)
class Bearer:
    id: UUID  # the key's
    organization_slug: str
    actor: Actor
    specialist_id: UUID | None  # of the one that the address names, if the organization has it


def bearer_token(meta: Mapping[str, Any]) -> str | None:
    """What follows "Authorization: Bearer" in a request's `META` or WSGI environment."""
    scheme, _, token = meta.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def bearer_of(key: str, specialist_slug: str | None) -> Bearer | None:
    """None if the key is unknown, revoked or expired."""
    values = {"slug": specialist_slug, "digest": ApiKey.digest_of(key), **_A_MINUTE_AGO}
    if not (rows := PlainSql().run(_FIND, values)):
        return None
    row = rows[0]
    if row["last_use_is_old"]:
        _note_use(as_uuid(row["id"]))
    actor = Actor.key(
        as_uuid(row["organization_id"]),
        row["name"],
        row["role"],
        row["prefix"],
        made_by=row["made_by"],
        specialist_id=row["limited_to"] and as_uuid(row["limited_to"]),
    )
    specialist_id = row["specialist_id"] and as_uuid(row["specialist_id"])
    return Bearer(as_uuid(row["id"]), row["organization_slug"], actor, specialist_id)


def _note_use(key_id: UUID) -> None:
    """No request fails or queues for this. If it cannot be written now, the next one tries."""
    try:
        with _without_waiting(sql := PlainSql()):
            sql.run(_NOTE_USE, {"id": key_id, **_A_MINUTE_AGO})
    except Error as error:
        if not is_outage(error):
            raise


@contextmanager
def _without_waiting(sql: PlainSql) -> Iterator[None]:
    """SQLite has one writer, which may be a long import."""
    if connection.vendor != "sqlite":
        yield
        return
    (usual,) = sql.run("PRAGMA busy_timeout", {})
    sql.run("PRAGMA busy_timeout = 0", {})
    try:
        yield
    finally:
        sql.run(f"PRAGMA busy_timeout = {usual['timeout']}", {})

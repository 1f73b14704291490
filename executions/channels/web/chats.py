"""Finds a web chat for a request. Every poll asks, so it is one plain statement."""

import json
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from executions.channels.web.config import WebConfig
from executions.models import Channel
from skills.encryption import unseal
from skills.models.plain_sql import PlainSql, as_uuid
from skills.services.errors import NotFound

_NO_CHAT = "There is no such chat."
_FIND = """
    SELECT h.organization_id, h.enabled, h.config, h.sealed_secrets,
           c.id AS conversation_id, c.state, c.last_number
    FROM executions_channel h
    LEFT JOIN executions_conversation c ON c.channel_id = h.id AND c.customer = :customer
    WHERE h.id = :channel AND h.kind = 'web'
"""


@dataclass(frozen=True)
class Progress:
    """How far a visitor's conversation has come."""

    conversation_id: UUID
    state: str
    last_number: int


@dataclass(frozen=True)
class Chat:
    id: UUID  # the channel's
    organization_id: UUID
    enabled: bool
    config: WebConfig
    progress: Progress | None  # until the visitor has written

    def channel(self) -> Channel:
        if channel := PlainSql().first(Channel, "id = :id", {"id": self.id}):
            return channel
        raise NotFound(_NO_CHAT)


def find_chat(channel_id: UUID, customer: str) -> Chat:
    rows = PlainSql().run(_FIND, {"channel": channel_id, "customer": customer})
    if not rows:
        raise NotFound(_NO_CHAT)
    row, progress = rows[0], None
    if row["conversation_id"]:
        progress = Progress(as_uuid(row["conversation_id"]), row["state"], row["last_number"])
    config = _config(row["config"], row["sealed_secrets"])
    return Chat(channel_id, as_uuid(row["organization_id"]), row["enabled"], config, progress)


@lru_cache(maxsize=256)
def _config(stored: str, sealed_secrets: str) -> WebConfig:
    secrets = unseal(sealed_secrets) if sealed_secrets else {}
    return WebConfig.model_validate(json.loads(stored) | secrets)

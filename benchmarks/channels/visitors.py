"""A web chat, and the requests that its page makes."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any, Self
from uuid import uuid4

from benchmarks.speed.load import Connection
from benchmarks.speed.sites import Site
from skills.services import limits

_BETWEEN_POLLS = 0.002
_PATIENCE_SECONDS = 60


def add_chat(site: Site) -> str:
    """Gives its path. Its limits are counted as ever, but one address plays all its visitors."""
    names = ("messages_per_address", "messages_per_channel")
    config = dict.fromkeys(names, limits.CHAT_MESSAGES_PER_MINUTE)
    channel = {"kind": "web", "name": "Chat", "config": config}
    added = site.api.post("specialists/shop/channels/", json=channel).raise_for_status()
    return str(added.json()["path"])


@dataclass
class Visitor:
    chat: str
    bearer: str
    cursor: str = ""

    @classmethod
    async def arrive(cls, connection: Connection, chat: str) -> Self:
        reply = await connection.send(f"POST {chat}visitors/", "Accept: */*", "{}", 201)
        return cls(chat, f"Authorization: Bearer {json.loads(reply)['token']}")

    async def write(self, connection: Connection, text: str) -> None:
        body = json.dumps({"text": text, "message_id": uuid4().hex, "time_zone": "Europe/London"})
        await connection.send(f"POST {self.chat}messages/", self.bearer, body, 202)

    async def poll(self, connection: Connection) -> list[dict[str, Any]]:
        line = f"GET {self.chat}messages/?after={self.cursor}"
        page = json.loads(await connection.send(line, self.bearer))
        self.cursor = page["cursor"]
        return list(page["results"])

    async def wait_for(self, connection: Connection, reply: str) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not (results := await self.poll(connection)):
                await asyncio.sleep(_BETWEEN_POLLS)
        assert results[-1]["text"] == reply, results

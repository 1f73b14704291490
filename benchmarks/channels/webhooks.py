"""How soon WhatsApp's webhook is acknowledged while a customer's turn waits for a slow tool."""

import asyncio
import hmac
import json
import time
from itertools import count
from uuid import uuid4

from benchmarks.channels.turns import let_jobs_end, ratio, rest_flow
from benchmarks.speed import shop
from benchmarks.speed.load import Connection
from benchmarks.speed.model import Model
from benchmarks.speed.sites import Site

TOOL_SECONDS = 8
SENT = {"messages": [{"id": "wamid.sent"}]}  # what the mock of Meta answers
_QUEUED = 10  # messages that the waiting customer sends meanwhile
_NUMBER_ID, _APP_SECRET = "1", "app-secret"
_SLOW_FLOW = {
    "name": "Stock",
    "trigger": {"keywords": ["in stock"]},
    "steps": [
        {
            "id": "look",
            "type": "tool_call",
            "tool_name": "slow",
            "tool_result_key": "stock",
            "next_step_id": "done",
        },
        {"id": "done", "type": "end", "messages": "It is."},
    ],
}
_customers = map(str, count(15550100000))


async def beside_a_slow_tool(site: Site, meta: Model, rounds: int) -> list[str]:
    hook, tool = _set_up(site, meta), site.model
    same: list[float] = []
    others: list[float] = []
    rest: list[float] = []
    async with Connection(site.target.port) as connection:

        async def whole_flow() -> list[float]:
            customer, latencies = next(_customers), []
            for text, _ in shop.script():
                replies = meta.calls + 1
                latencies.append(await _deliver(connection, hook, customer, text))
                meta.wait_for_calls(replies)
                await let_jobs_end()
            return latencies

        await whole_flow()
        for _ in range(rounds):
            waiting, calls = next(_customers), tool.calls + 1
            with tool.hanging():
                await _deliver(connection, hook, waiting, "is it in stock?")
                tool.wait_for_calls(calls)
                end, queued = time.perf_counter() + TOOL_SECONDS, 0
                while time.perf_counter() < end:
                    others += await whole_flow()
                    rest += await rest_flow(site, connection)
                    if (queued := queued + 1) <= _QUEUED:
                        same.append(await _deliver(connection, hook, waiting, "my order"))
                        await let_jobs_end()
                replies = meta.calls + 2  # the tool's answer, and one for those that were queued
            meta.wait_for_calls(replies)
            await _until_quiet(meta)
    name = f"Acknowledging a webhook while a tool takes {TOOL_SECONDS} s / a flow turn"
    return [
        ratio(f"{name}, for the customer who waits", same, rest),
        ratio(f"{name}, for other customers", others, rest),
    ]


async def _until_quiet(meta: Model) -> None:
    calls = None
    while calls != (calls := meta.calls):
        await asyncio.sleep(0.5)


async def _deliver(connection: Connection, hook: str, customer: str, text: str) -> float:
    message = {
        "id": f"wamid.{uuid4().hex}",
        "from": customer,
        "timestamp": str(int(time.time())),
        "type": "text",
        "text": {"body": text},
    }
    value = {
        "metadata": {"phone_number_id": _NUMBER_ID},
        "contacts": [{"wa_id": customer, "profile": {"name": "Customer"}}],
        "messages": [message],
    }
    body = json.dumps({"entry": [{"changes": [{"field": "messages", "value": value}]}]})
    signature = hmac.digest(_APP_SECRET.encode(), body.encode(), "sha256").hex()
    await connection.send(f"POST {hook}", f"X-Hub-Signature-256: sha256={signature}", body)
    return connection.latency


def _set_up(site: Site, meta: Model) -> str:
    """Gives the webhook's path. The site's mock plays the tool."""
    tool = {"name": "slow", "url": f"http://{site.model.address}/", "timeout_seconds": 30}
    site.api.post("tools/", json=tool).raise_for_status()
    site.api.patch("specialists/shop/", json={"tools": ["slow"]}).raise_for_status()
    skill = {"slug": "stock", "definition": _SLOW_FLOW, "publish": True}
    site.api.post("specialists/shop/skills/", json=skill).raise_for_status()
    config = {
        "phone_number_id": _NUMBER_ID,
        "access_token": "access-token",
        "app_secret": _APP_SECRET,
        "api_url": f"http://{meta.address}/v1",
    }
    channel = {"kind": "whatsapp", "name": "WhatsApp", "config": config}
    added = site.api.post("specialists/shop/channels/", json=channel).raise_for_status()
    return str(added.json()["path"])

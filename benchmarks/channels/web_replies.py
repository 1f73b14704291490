"""From sending a web message until a poll has given its reply."""

import time

from benchmarks.channels.turns import let_jobs_end, ratio, rest_flow
from benchmarks.channels.visitors import Visitor, add_chat
from benchmarks.speed import shop
from benchmarks.speed.load import Connection
from benchmarks.speed.sites import Site

FLOWS, _WARM_UP = 25, 5  # in a round, and before the first


async def until_readable(site: Site, rounds: int) -> list[str]:
    """The same flow by turns on the two, so that a busy moment falls on both."""
    chat = add_chat(site)
    web: list[float] = []
    rest: list[float] = []
    async with Connection(site.target.port) as connection:
        for _ in range(_WARM_UP):
            await _web_flow(connection, chat)
        for _ in range(rounds * FLOWS):
            web += await _web_flow(connection, chat)
            rest += await rest_flow(site, connection)
    return [ratio("From a web message to its reply being read / a flow turn", web, rest)]


async def _web_flow(connection: Connection, chat: str) -> list[float]:
    visitor, latencies = await Visitor.arrive(connection, chat), []
    for text, reply in shop.script():
        started = time.perf_counter()
        await visitor.write(connection, text)
        await visitor.wait_for(connection, reply)
        latencies.append(time.perf_counter() - started)
    await let_jobs_end()
    return latencies

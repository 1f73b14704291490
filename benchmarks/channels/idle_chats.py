"""What open chats in which nothing is said cost a turn."""

import asyncio
import random
import resource
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection as Pipe

from benchmarks.channels.turns import ratio, rest_flow
from benchmarks.channels.visitors import Visitor, add_chat
from benchmarks.speed import shop
from benchmarks.speed.load import Connection, cpu_seconds
from benchmarks.speed.sites import Site

CHATS, SECONDS = 1_000, 1.5  # of each measurement
# The seconds between a page's polls, from `pollDelay` in the chat's pace.js.
PACES = {"quiet for two minutes": 60, "just answered": 5, "talking to a person": 3}


@dataclass
class Crowd:
    polls: int = 0
    seconds: float = 0


async def beside_idle_chats(site: Site, rounds: int) -> list[str]:
    """With and without them by turns, so that a busy moment falls on both."""
    async with Connection(site.target.port) as connection:
        visitors = await _open_chats(connection, add_chat(site))
        lines = []
        for name, pace in PACES.items():
            crowd, alone, crowded = Crowd(), [], []
            for _ in range(rounds):
                alone += await _turns(site, connection)
                with _polling(site.target.port, visitors, pace, crowd):
                    crowded += await _turns(site, connection)
            rate = f"{crowd.polls / crowd.seconds:.0f} polls a second"
            lines.append(ratio(f"A turn with {CHATS:,} chats {name} ({rate})", crowded, alone))
        return [*lines, await _cpu_of_a_poll(site, connection, visitors)]


async def _cpu_of_a_poll(site: Site, connection: Connection, visitors: list[Visitor]) -> str:
    started = cpu_seconds(site.target.pid)
    for visitor in visitors:
        await visitor.poll(connection)
    between = cpu_seconds(site.target.pid)
    turns = sum([len(await rest_flow(site, connection)) for _ in range(CHATS // 20)])
    poll, turn = (between - started) / CHATS, (cpu_seconds(site.target.pid) - between) / turns
    return (
        f"CPU of an idle poll / a flow turn: {poll / turn:.2f} "
        f"({poll * 1000:.2f} and {turn * 1000:.2f} ms)"
    )


async def _open_chats(connection: Connection, chat: str) -> list[Visitor]:
    """A page does not poll before its first message."""
    visitors = [await Visitor.arrive(connection, chat) for _ in range(CHATS)]
    for visitor in visitors:
        await visitor.write(connection, "where is my order?")
    for visitor in visitors:
        await visitor.wait_for(connection, shop.FIRST_QUESTION)
    return visitors


async def _turns(site: Site, connection: Connection) -> list[float]:
    latencies, end = [], time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        latencies += await rest_flow(site, connection)
    return latencies


@contextmanager
def _polling(port: int, visitors: list[Visitor], pace: float, crowd: Crowd) -> Iterator[None]:
    """In another process, or the client's own work would count as the server's latency."""
    context = get_context("fork")
    ours, theirs = context.Pipe()
    browsers = context.Process(target=_browsers, args=(port, visitors, pace, theirs), daemon=True)
    browsers.start()
    theirs.close()
    ours.recv()
    started = time.perf_counter()
    yield
    ours.send("stop")
    crowd.seconds += time.perf_counter() - started
    crowd.polls += ours.recv()
    browsers.join()
    time.sleep(0.3)  # for the server to close their connections


def _browsers(port: int, visitors: list[Visitor], pace: float, pipe: Pipe) -> None:
    polls = 0

    async def page(visitor: Visitor, connection: Connection) -> None:
        nonlocal polls
        await asyncio.sleep(random.uniform(0, pace))
        while True:
            assert not await visitor.poll(connection)
            polls += 1
            await asyncio.sleep(pace)

    async def all_pages() -> None:
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            connections = [await stack.enter_async_context(Connection(port)) for _ in visitors]
            pages = [group.create_task(each) for each in map(page, visitors, connections)]
            pipe.send("ready")
            await asyncio.to_thread(pipe.recv)
            for each in pages:
                each.cancel()

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * CHATS), most))
    asyncio.run(all_pages())
    pipe.send(polls)

"""The organization whose turns are timed, alone and beside a disturbance."""

import asyncio
from dataclasses import dataclass, field
from statistics import median, quantiles
from uuid import uuid4

from benchmarks.speed import shop
from benchmarks.speed.load import Connection, play
from benchmarks.speed.model import Model
from benchmarks.speed.sites import Site
from benchmarks.tenants.disturbances import DISTURBANCES, Work
from benchmarks.tenants.neighbour import Neighbour, add_tool_flows

_PAUSE_SECONDS = 0.01


@dataclass
class Turns:
    calls_a_tool: bool
    milliseconds: list[float] = field(default_factory=list)
    errors: int = 0

    @property
    def p99(self) -> float:
        return quantiles(self.milliseconds, n=100, method="inclusive")[-1]

    async def take(self, site: Site, count: int, work: Work = None) -> None:
        """So many, or else for just as long as the work lasts."""
        enough = len(self.milliseconds) + count
        async with Connection(site.target.port) as connection:
            while not work.done() if work else len(self.milliseconds) < enough:
                tool = [shop.turn("shop", uuid4().hex, "stock", "Done.")] * self.calls_a_tool
                for exchange in shop.conversation() + tool:
                    try:
                        await connection.time(exchange, site.target.key)
                    except AssertionError:
                        self.errors += 1
                    self.milliseconds.append(connection.latency * 1000)
                    await asyncio.sleep(_PAUSE_SECONDS)


def set_up(site: Site, tool: Model) -> None:
    add_tool_flows(site, "shop", tool.address, ["stock"])
    play(site.target, [*shop.conversations(20), [shop.turn("shop", "first", "stock", "Done.")]])


async def beside(name: str, site: Site, neighbour: Neighbour) -> str:
    alone, disturbed, size = Turns(name == "hang"), Turns(name == "hang"), neighbour.size
    for _ in range(size.rounds):
        await alone.take(site, size.turns)
        async with DISTURBANCES[name](neighbour) as work:
            await disturbed.take(site, size.turns, work)
    both = disturbed.milliseconds, alone.milliseconds
    return (
        f"{name}: p99 beside it / alone: {disturbed.p99 / alone.p99:.2f} "
        f"({disturbed.p99:.1f} and {alone.p99:.1f} ms; "
        f"median {median(both[0]):.1f} and {median(both[1]):.1f}; "
        f"slowest {max(both[0]):.0f} and {max(both[1]):.0f}); "
        f"{disturbed.errors + alone.errors} errors in {len(both[0]):,} and {len(both[1]):,} turns"
    )

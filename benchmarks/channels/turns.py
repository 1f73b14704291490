"""The flow turn over REST that each figure is relative to."""

import asyncio
from collections.abc import Sequence
from statistics import median, quantiles

from benchmarks.speed import shop
from benchmarks.speed.load import Connection
from benchmarks.speed.sites import Site


async def let_jobs_end() -> None:
    """A job tidies up after its reply, and would slow the turn that it is compared with."""
    await asyncio.sleep(0.02)


async def rest_flow(site: Site, connection: Connection) -> list[float]:
    """The latencies of its three turns."""
    return [await connection.time(each, site.target.key) for each in shop.conversation()]


def ratio(name: str, latencies: Sequence[float], base: Sequence[float]) -> str:
    medians = [median(each) * 1000 for each in (latencies, base)]
    tails = [quantiles(each, n=20)[-1] * 1000 for each in (latencies, base)]
    return (
        f"{name}: {medians[0] / medians[1]:.2f} ({medians[0]:.2f} and {medians[1]:.2f} ms; "
        f"p95 {tails[0]:.1f} and {tails[1]:.1f} ms; {len(latencies)} and {len(base)} samples)"
    )

"""What a second worker adds, and where the machine's CPU goes meanwhile."""

import os
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.speed import shop
from benchmarks.speed.load import Target, cpu_seconds, play
from benchmarks.speed.sites import Site

_CONNECTIONS, _ROUNDS, _CONVERSATIONS = 32, 6, 200


def second_worker(site: Site) -> Iterator[str]:
    """In alternating rounds, with enough connections for each worker to get its share."""
    with site.fresh_worker() as one, site.fresh_worker(workers=2) as two:
        used: dict[Target, Counter[str]] = {one: Counter(), two: Counter()}
        for target in used:
            _round(site, target)
        for _ in range(_ROUNDS):
            for target, total in used.items():
                total.update(_round(site, target))
    rates = [total["turns"] / total["seconds"] for total in used.values()]
    yield (
        f"Turns a second, two workers / one: {rates[1] / rates[0]:.2f} "
        f"({rates[1]:.0f} and {rates[0]:.0f})"
    )
    for workers, total in enumerate(used.values(), 1):
        parts = ("server", "PostgreSQL", "client")
        cores = ", ".join(f"{part} {total[part] / total['seconds']:.2f}" for part in parts)
        yield f"Busy cores of {os.cpu_count()}, with {workers}: {cores}"


def _round(site: Site, target: Target) -> dict[str, float]:
    def postgres() -> float:
        return cpu_seconds(site.postgres.pid) if site.postgres else 0

    conversations = shop.conversations(_CONVERSATIONS)
    postgres_before, client_before = postgres(), time.process_time()
    sample = play(target, conversations, _CONNECTIONS)
    return {
        "turns": len(sample.latencies),
        "seconds": sample.seconds,
        "server": sample.cpu_seconds,
        "PostgreSQL": postgres() - postgres_before,
        "client": time.process_time() - client_before,
    }

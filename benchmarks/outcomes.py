"""What the home page costs with ten times the traffic in its 30 days, on PostgreSQL."""

import argparse
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from math import inf
from time import perf_counter, process_time

from django.db import connection, connections

from benchmarks import traffic
from benchmarks.evidence import ADMIN, API, SHOP, Probe, milliseconds, own_database, prepare
from benchmarks.installing import in_this_process, installed
from benchmarks.measuring import compare, print_heading

SPAN = timedelta(days=29)
PAGES = [
    Probe("home", ADMIN, "Resolved without a person"),
    Probe("outcomes, route", f"{API}{SHOP}outcomes/", '"is_up_to_date":true'),
]


def add_history(copies: int, turns: int) -> None:
    """Spread over `SPAN`, and counted from nothing, as after an upgrade."""
    from executions.outcomes.counting import count_for
    from skills.models import Specialist

    traffic.add_copies(1, copies - 1, SPAN / copies)
    wall, cpu = perf_counter(), process_time()
    count_for(Specialist.across_organizations.get(), inf)
    wall, cpu = perf_counter() - wall, process_time() - cpu
    print(f"Counted {turns:,} turns in {wall:.1f} s, at {1000 * cpu / turns:.2f} ms of CPU each.")
    connection.cursor().execute("ANALYZE")


def measure(sizes: tuple[int, int], rounds: int) -> None:
    server = connections["default"]
    with ExitStack() as stack:
        original = stack.enter_context(own_database(server))
        client, turn_ids = prepare()
        traffic.keep_originals()
        original.close()
        databases, counts = [], []
        for size in sizes:
            template = original.settings_dict["NAME"]
            databases.append(stack.enter_context(own_database(server, template)))
            copies = -(-size // len(turn_ids))
            counts.append(copies * len(turn_ids))
            add_history(copies, counts[-1])
        print_heading("ms; turns:", *(f"{count:,}" for count in counts))
        for page in PAGES:
            trials = [partial(milliseconds, client, page, each) for each in databases]
            compare(page.name, trials, rounds, warm_up=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--turns", type=int, default=30_000, help="in the larger history")
    options = parser.parse_args()
    if options.rounds < 1 or options.turns < 10_000:
        parser.error("it takes at least 1 round and 10,000 turns")
    with installed("postgresql", "english") as (installation, _), in_this_process(installation):
        measure((options.turns // 10, options.turns), options.rounds)


if __name__ == "__main__":
    main()

"""The CPU, in flow turns, and the memory of each costly request. In process, on SQLite."""

import argparse
import gc
import logging
import re
import time
from statistics import median

from benchmarks.installing import in_this_process, installed, log_in_owner
from benchmarks.limits import authoring, files, turns
from benchmarks.limits.measuring import cost_of
from benchmarks.limits.site import Client, Site
from benchmarks.speed import shop

MOST_TURNS, MOST_MEGABYTES = 100, 150
CASES = turns.CASES | authoring.CASES | files.CASES


def flow_turn_seconds(client: Client) -> float:
    site = Site(client)
    site.publish(**shop.flow())

    def lap(number: int) -> float:
        script = shop.script()
        requests = [site.message(text, thread=str(number)) for text, _ in script]
        start = time.process_time()
        *_, last = map(client.send, requests)
        seconds = time.process_time() - start
        assert script[-1][1] in last.decode()
        return seconds / len(script)

    return median(map(lap, range(60)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for the names of cases")
    parser.add_argument("--profile", action="store_true", help="show where the time goes")
    options = parser.parse_args()
    with installed() as (installation, _), in_this_process(installation):
        from skills.actions.keys import create_key
        from skills.actions.organizations import create_organization

        logging.disable(logging.WARNING)
        owner = log_in_owner(create_organization("bench"))[0]
        client = Client(create_key(owner, "admin", "limits")[1])
        turns.warm_up(Site(client))
        gc.freeze()
        turn = flow_turn_seconds(client)
        print(f"A flow turn takes {turn * 1000:.2f} ms of CPU.")
        print(f"{'request':<72}{'turns':>8}{'MB':>6}{'child s':>9}", flush=True)
        for name, case in CASES.items():
            if not re.search(options.only, name):
                continue
            try:
                cost = cost_of(case, client, profile=options.profile)
            except RuntimeError as error:  # a wrong answer, or a process that passed its cap
                print(f"{name:<72} failed: {error}", flush=True)
                continue
            is_over = cost.seconds > MOST_TURNS * turn or cost.megabytes > MOST_MEGABYTES
            figures = f"{cost.seconds / turn:>8,.0f}{cost.megabytes:>6,.0f}"
            figures += f"{cost.child_seconds:>9.1f}" if cost.child_seconds else " " * 9
            print(f"{name:<72}{figures}{'  over' * is_over}", flush=True)


if __name__ == "__main__":
    main()

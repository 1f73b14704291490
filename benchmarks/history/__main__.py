"""What every list and page costs with ten times the history, and with large turns."""

import argparse
import logging
import subprocess
import sys

from benchmarks.installing import in_this_process, installed

DATABASES, PARTS = ("sqlite", "postgresql"), ("growth", "large")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, help="both by default")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--seconds", type=float, default=0.5, help="at least, for each page")
    shrink = "divides the history, and the numbers of latest rows that pages read"
    parser.add_argument("--shrink", type=int, choices=(1, 2, 5, 10), default=1, help=shrink)
    options = parser.parse_args()
    if not options.database:  # Django can be set up only once in a process
        for database in DATABASES:
            command = ["-m", "benchmarks.history", *sys.argv[1:], "--database", database]
            subprocess.run([sys.executable, *command], check=True)
        return
    print(f"\n{options.database}", flush=True)
    with installed(options.database) as (installation, _), in_this_process(installation):
        from benchmarks.history import growth, large
        from benchmarks.history.shop import Shop

        logging.disable(logging.WARNING)  # the walk meets many a 404
        shop = Shop()
        if options.only != "large":
            growth.measure(shop, options.shrink, options.seconds)
        if options.only != "growth":
            large.measure(shop, 1_000 // options.shrink)


if __name__ == "__main__":
    main()

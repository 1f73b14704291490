"""A turn's cost through real HTTP, beside a baseline and Rasa: `python -m benchmarks.speed`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.installing import in_this_process
from benchmarks.speed.sites import Site, served

DATABASES = ["sqlite", "postgresql"]
PARTS = ["costs", "workers", "replies", "rasa", "thread", "skills", "history", "specialists"]


def report(database: str, parts: list[str], rasa_program: Path | None, encoder: str) -> None:
    print(f"\n{database}", flush=True)
    with served(database, encoder) as site, in_this_process(site.installation):
        from django.db import connection

        from benchmarks.speed import costs, growth, rasa, replies, workers  # need Django

        assert connection.vendor == database
        measures: dict[str, list[Callable[[Site], Iterator[str]]]] = {
            "costs": [costs.beside_the_baseline, costs.statements, costs.in_postgres],
            "workers": [workers.second_worker],
            "replies": [replies.with_a_model],
            "rasa": [partial(rasa.beside_rasa, program=rasa_program)] if rasa_program else [],
            "thread": [growth.long_thread],
            "skills": [growth.many_skills],
            "history": [growth.long_history],
            "specialists": [growth.many_specialists],
        }
        for measure in (each for part in parts for each in measures[part]):
            for line in measure(site):
                print(f"  {line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, help="default: both")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--rasa", type=Path, help="the rasa program, in an environment of its own")
    parser.add_argument("--model", default="none", help="the embedding model, such as english")
    arguments = parser.parse_args()
    if arguments.rasa and not arguments.rasa.is_file():
        parser.error(f"--rasa: there is no file {arguments.rasa}")
    program = arguments.rasa and arguments.rasa.absolute()
    for database in [arguments.database] if arguments.database else DATABASES:
        # Django takes one database a process.
        options = database, arguments.only, program, arguments.model
        run = get_context("fork").Process(target=report, args=options)
        run.start()
        run.join()
        if run.exitcode:
            sys.exit(1)


if __name__ == "__main__":
    main()

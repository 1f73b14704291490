"""What one organization's load does to another's turns: `python -m benchmarks.tenants`."""

import argparse
import asyncio

from benchmarks.speed.model import Model
from benchmarks.speed.sites import served
from benchmarks.tenants import bystander, editing, rotating
from benchmarks.tenants.disturbances import DISTURBANCES
from benchmarks.tenants.neighbour import FULL, QUICK, Size, neighbour_of

DATABASES = ["sqlite", "postgresql"]
COSTS = {"edit": editing.after_an_edit, "rotate": rotating.in_rotation}
PARTS = [*DISTURBANCES, *COSTS]


def report(database: str, parts: list[str], size: Size, encoder: str) -> None:
    print(f"\n{database}", flush=True)
    with (
        Model({"status": "in stock"}) as tool,
        served(database, encoder, [tool]) as site,
        neighbour_of(site, size) as neighbour,
    ):
        bystander.set_up(site, tool)
        for part in parts:
            if part in COSTS:
                lines = COSTS[part](neighbour)
            else:
                lines = [asyncio.run(bystander.beside(part, site, neighbour))]
            for line in lines:
                print(f"  {line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, help="default: both")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--quick", action="store_true", help="small, to see that nothing fails")
    parser.add_argument("--model", default="none", help="the embedding model, such as english")
    arguments = parser.parse_args()
    for database in [arguments.database] if arguments.database else DATABASES:
        report(database, arguments.only, QUICK if arguments.quick else FULL, arguments.model)


if __name__ == "__main__":
    main()

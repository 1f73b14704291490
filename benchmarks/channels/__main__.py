"""What a channel adds to a turn, through real HTTP: `python -m benchmarks.channels`."""

import argparse
import asyncio

from benchmarks.channels import idle_chats, web_replies, webhooks
from benchmarks.speed import shop
from benchmarks.speed.load import play
from benchmarks.speed.model import Model
from benchmarks.speed.sites import served

DATABASES = ["sqlite", "postgresql"]
PARTS = ["webhooks", "replies", "idle"]


def report(database: str, parts: list[str], rounds: int) -> None:
    print(f"\n{database}", flush=True)
    with Model(webhooks.SENT) as meta, served(database, mocks=[meta]) as site:
        play(site.target, shop.conversations(20))
        measures = {
            "webhooks": lambda: webhooks.beside_a_slow_tool(site, meta, rounds),
            "replies": lambda: web_replies.until_readable(site, rounds),
            "idle": lambda: idle_chats.beside_idle_chats(site, rounds),
        }
        for part in parts:
            for line in asyncio.run(measures[part]()):
                print(f"  {line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, help="default: both")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--rounds", type=int, default=4, help="of each measurement")
    arguments = parser.parse_args()
    for database in [arguments.database] if arguments.database else DATABASES:
        report(database, arguments.only, arguments.rounds)


if __name__ == "__main__":
    main()

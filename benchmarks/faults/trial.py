"""Starts the servers, plays customers and faults against them, and gives the ledger."""

import random
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from benchmarks.faults import author, customers
from benchmarks.faults.database import Database
from benchmarks.faults.host import ORGANIZATION, Host
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.mocks import Model, Tool
from benchmarks.faults.saboteur import Saboteur
from benchmarks.faults.workers import Workers
from benchmarks.installing import installed
from benchmarks.serving import Server

SET_UPS = {"postgresql": (2, 2), "sqlite": (1, 4)}  # servers, and workers in each
_ROUNDS_A_HANG = 4


def customers_for(turns: int) -> int:
    """How many write at once. A short run has few, so that its turns last as long as its faults."""
    return min(max(turns // 250, 4), 48)


def play(vendor: str, turns: int, seed: int, rounds: int = 1) -> Ledger:
    ledger, chance = Ledger(vendor), random.Random(seed)
    server_count, workers_each = SET_UPS[vendor]
    with ExitStack() as stack:
        tool = stack.enter_context(Tool(ledger))
        model = stack.enter_context(Model(ledger))
        installation, postgres = stack.enter_context(
            installed(vendor, SKILLENGINE_TOOL_ALLOW=f"{tool.address},{model.address}")
        )
        key = installation.new_organization(ORGANIZATION)
        servers = [
            stack.enter_context(Server(installation, workers_each)) for _ in range(server_count)
        ]
        host = stack.enter_context(closing(Host([server.url for server in servers], key, ledger)))
        author.set_up(host, tool.address)
        author.add_bookings(host, model.address)

        database = Database(postgres.url if postgres else installation.folder / "db.sqlite3")
        workers = Workers(servers, workers_each, host)
        # SQLite has no process of its own, so it crashes when every worker that has it open does.
        crash = ledger.fault()(postgres.restart) if postgres else workers.kill_all
        with closing(Saboteur(host, tool, model, workers, database, chance)) as saboteur:
            _talk_and_sabotage(host, tool, saboteur, crash, turns, rounds, chance)
        customers.say_goodbye(host)
        database.copy_into(ledger)
        ledger.log = "".join(server.log.read_text(errors="replace") for server in servers)
    return ledger


def _talk_and_sabotage(
    host: Host,
    tool: Tool,
    saboteur: Saboteur,
    crash: Callable[[], None],
    turns: int,
    rounds: int,
    chance: random.Random,
) -> None:
    is_over = threading.Event()
    authors_chance, *chances = [
        random.Random(chance.random()) for _ in range(1 + customers_for(turns))
    ]
    with ThreadPoolExecutor(1 + len(chances)) as pool:
        cast = [pool.submit(customers.keep_talking, host, tool, each, is_over) for each in chances]
        cast.append(pool.submit(author.keep_publishing, host, authors_chance, is_over))
        try:
            for number in range(rounds):
                customers.wait_for_turns(host, turns * number // rounds)
                saboteur.kill_in_each_phase()
                if host.ledger.vendor == "postgresql":
                    saboteur.make_read_only()
                if number % _ROUNDS_A_HANG == 0:
                    saboteur.hang()
                saboteur.crash_database(crash)
            customers.wait_for_turns(host, turns)
        finally:
            is_over.set()
        for member in cast:
            member.result()

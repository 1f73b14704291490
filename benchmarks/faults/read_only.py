"""A PostgreSQL that stops taking writes under its open connections, and then takes them again."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.faults.database import Database
from benchmarks.faults.host import Host, retrying
from benchmarks.faults.ledger import Ledger, Spell

SPELLS = "times that PostgreSQL was read-only"
TITLE = "A read-only PostgreSQL means 503 with Retry-After, and every server recovers"
_SECONDS = 2


def cast(
    host: Host, database: Database, flow: str, meanwhile: Callable[[], None] = lambda: None
) -> None:
    """Each server is sent a message of that flow during the spell, and the same one after it."""
    probes = {route: host.new_message(host.new_thread(flow)) for route in host.servers}
    with host.ledger.fault(), database.read_only():
        meanwhile()
        during = [host.send(message, route) for route, message in probes.items()]
        readiness = host.readiness()
        time.sleep(_SECONDS)
    after = [retrying(partial(host.send, message, route)) for route, message in probes.items()]
    host.ledger.spells.append(Spell(during, readiness, after, host.readiness()))
    host.ledger.deeds.append(SPELLS)


def refused_and_recovered(ledger: Ledger) -> Iterator[str]:
    for spell in ledger.spells:
        for exchange in spell.messages_during:
            if exchange.status != 503 or not exchange.has_retry_after:
                yield f"A message got no 503 with Retry-After while it was read-only: {exchange}."
        if any(exchange.status != 200 for exchange in spell.messages_after):
            yield f"A server did not recover: {spell.messages_after}."
        if (set(spell.readiness_during), set(spell.readiness_after)) != ({503}, {200}):
            yield f"/readyz gave {spell.readiness_during}, and then {spell.readiness_after}."


def required(ledger: Ledger) -> list[str]:
    return [SPELLS] if ledger.vendor == "postgresql" else []

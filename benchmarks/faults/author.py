"""An operator who sets the specialist up, and then keeps publishing and rolling back."""

import random
import threading
import time

from benchmarks.faults import flows
from benchmarks.faults.host import SPECIALIST, Host, retrying
from benchmarks.faults.ledger import Json, Publication

PUBLISHES, ROLLBACKS = "publishes", "rollbacks"
_SKILL = f"{SPECIALIST}skills/{flows.ORDER}/"


def set_up(host: Host, tool_address: str) -> None:
    for name, seconds in flows.TOOL_SECONDS.items():
        tool = {"name": name, "url": f"http://{tool_address}/", "timeout_seconds": seconds}
        _write(host, "POST", "tools/", tool)
    _write(host, "POST", "specialists/", {"slug": "shop", "tools": list(flows.TOOL_SECONDS)})
    for slug, definition in {flows.ORDER: flows.order(1), flows.HANG: flows.hang()}.items():
        skill = {"slug": slug, "definition": definition, "publish": True}
        _write(host, "POST", f"{SPECIALIST}skills/", skill)
    host.ledger.publications.append(Publication(1, 0, time.monotonic()))


def keep_publishing(host: Host, chance: random.Random, is_over: threading.Event) -> None:
    latest = 1
    while not is_over.wait(chance.uniform(0.2, 1)):
        sent = time.monotonic()
        latest += 1
        _write(host, "PUT", _SKILL, {"definition": flows.order(latest), "publish": True})
        _note(host, PUBLISHES, latest, sent)
        time.sleep(chance.uniform(0.2, 1))
        sent, earlier = time.monotonic(), chance.randrange(1, latest)
        _write(host, "POST", f"{_SKILL}publish/", {"version": earlier})
        _note(host, ROLLBACKS, earlier, sent)


def _note(host: Host, deed: str, version: int, sent: float) -> None:
    host.ledger.publications.append(Publication(version, sent, time.monotonic()))
    host.ledger.deeds.append(deed)


def _write(host: Host, method: str, path: str, body: Json) -> None:
    exchange = retrying(lambda: host.request(method, path, body))
    if exchange.status not in (200, 201):
        raise RuntimeError(f"{method} {path} was answered {exchange.status}: {exchange.body}")

"""An operator who sets the specialist up, and then keeps publishing and rolling back."""

import math
import random
import threading
import time

from benchmarks.faults import bookings, flows
from benchmarks.faults.host import SPECIALIST, Host
from benchmarks.faults.ledger import Json, Publication

PUBLISHES, ROLLBACKS = "publishes", "rollbacks"
_SKILL = f"{SPECIALIST}skills/{flows.ORDER}/"


def set_up(host: Host, tool_address: str) -> None:
    for name, seconds in flows.TOOL_SECONDS.items():
        tool = {"name": name, "url": f"http://{tool_address}/", "timeout_seconds": seconds}
        _create(host, "tools/", tool | {"idempotent": name == flows.ORDER})
    _create(host, "specialists/", {"slug": "shop", "tools": list(flows.TOOL_SECONDS)})
    definitions = {slug: flows.sub_flow(name) for name, slug in flows.SUB_FLOWS.items()}
    definitions |= {name: flows.questionnaire(name, 1) for name in (flows.ORDER, flows.CHARGE)}
    for slug, definition in (definitions | {flows.HANG: flows.hang()}).items():
        skill = {"slug": slug, "definition": definition, "publish": True}
        _create(host, f"{SPECIALIST}skills/", skill)
    host.ledger.publications.append(Publication(1, 0, time.monotonic()))


def set_up_channel(host: Host, tool_address: str, config: Json) -> str:
    """Gives the path of its webhook."""
    tool = {"name": flows.ORDER, "url": f"http://{tool_address}/", "idempotent": True}
    _create(host, "tools/", tool | {"timeout_seconds": flows.TOOL_SECONDS[flows.ORDER]})
    _create(host, "specialists/", {"slug": "shop", "tools": [flows.ORDER]})
    for slug in (flows.ECHO, flows.RELAY):
        skill = {"slug": slug, "definition": flows.echo(slug), "publish": True}
        _create(host, f"{SPECIALIST}skills/", skill)
    channel = {"kind": "whatsapp", "name": "WhatsApp", "config": config}
    return str(_create(host, f"{SPECIALIST}channels/", channel)["path"])


def add_bookings(host: Host, model_address: str) -> None:
    model = {"name": "mock", "provider": "openai_compatible", "model": "mock"}
    place = {"base_url": f"http://{model_address}/v1", "timeout_seconds": bookings.MODEL_SECONDS}
    _create(host, "models/", model | place)
    settings = {"answered_by": "engine", "model": "mock", "daily_model_calls": 10**9}
    if (exchange := host.request("PATCH", SPECIALIST, settings)).status != 200:
        raise RuntimeError(f"The model could not be chosen: {exchange.body}")
    for slug, definition in bookings.definitions().items():
        skill = {"slug": slug, "definition": definition, "publish": True}
        _create(host, f"{SPECIALIST}skills/", skill)


def keep_publishing(host: Host, chance: random.Random, is_over: threading.Event) -> None:
    def change(deed: str, version: int, method: str, path: str, body: Json) -> None:
        # Ever more slowly, or a long run would spend much of its CPU on publishing.
        if is_over.wait(chance.uniform(0.2, 1) * (1 + latest / 10)):
            return
        sent = time.monotonic()
        while host.request(method, path, body).status != 200:
            if is_over.wait(1):  # it may or may not have taken effect
                host.ledger.publications.append(Publication(version, sent, math.inf))
                return
        host.ledger.publications.append(Publication(version, sent, time.monotonic()))
        host.ledger.deeds.append(deed)

    latest = 1
    while not is_over.is_set():
        earlier, latest = chance.randint(1, latest), latest + 1
        draft = {"definition": flows.questionnaire(flows.ORDER, latest), "publish": True}
        change(PUBLISHES, latest, "PUT", _SKILL, draft)
        change(ROLLBACKS, earlier, "POST", f"{_SKILL}publish/", {"version": earlier})


def _create(host: Host, path: str, body: Json) -> Json:
    if (exchange := host.request("POST", path, body)).status != 201:
        raise RuntimeError(f"POST {path} was answered {exchange.status}: {exchange.body}")
    return exchange.body

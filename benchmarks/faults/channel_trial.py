"""Plays WhatsApp customers against real servers, under kills, repeats and a failing receiver."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import httpx

from benchmarks.faults import author, flows, read_only
from benchmarks.faults.bookings import BOOKING, Script
from benchmarks.faults.channel_checks import (
    REPEATS,
    TWINS,
    UNANSWERED,
    ChannelLedger,
)
from benchmarks.faults.channel_saboteur import ChannelSaboteur, Receiver
from benchmarks.faults.database import Database
from benchmarks.faults.host import ORGANIZATION, Host
from benchmarks.faults.ledger import Json
from benchmarks.faults.mocks import Model, Tool
from benchmarks.faults.trial import SET_UPS, customers_for
from benchmarks.faults.workers import Workers, wait_for_count, wait_until
from benchmarks.installing import installed
from benchmarks.serving import Server
from tests.fake_whatsapp import FakeWhatsApp

_MESSAGES_A_CUSTOMER = 25
_MOST_UNANSWERED = 400  # so that webhooks keep coming for as long as faults do


def play(vendor: str, messages: int, seed: int, rounds: int = 1) -> ChannelLedger:
    ledger, chance = ChannelLedger(vendor), random.Random(seed)
    server_count, workers_each = SET_UPS[vendor]
    with ExitStack() as stack:
        tool = stack.enter_context(Tool(ledger))
        model = stack.enter_context(Model(ledger))
        meta = stack.enter_context(FakeWhatsApp(limits_rates=False))
        installation, postgres = stack.enter_context(
            installed(
                vendor, SKILLENGINE_TOOL_ALLOW=f"{tool.address},{model.address},{meta.address}"
            )
        )
        key = installation.new_organization(ORGANIZATION)
        servers = [
            stack.enter_context(Server(installation, workers_each)) for _ in range(server_count)
        ]
        host = stack.enter_context(closing(Host([server.url for server in servers], key, ledger)))
        path = author.set_up_channel(host, tool.address, meta.config)
        author.add_bookings(host, model.address)
        client = stack.enter_context(httpx.Client(timeout=30, trust_env=False))
        meta.deliver = partial(_deliver, client, [server.url + path for server in servers], ledger)
        receiver = Receiver(meta, ledger, random.Random(chance.random()))
        workers = Workers(servers, workers_each, host)
        database = Database(postgres.url if postgres else installation.folder / "db.sqlite3")

        saboteur = ChannelSaboteur(ledger, workers, receiver, model, chance)
        crash = ledger.fault()(postgres.restart) if postgres else workers.kill_all
        faults = saboteur.faults(crash)
        if postgres:
            faults.append(partial(read_only.cast, host, database, flows.ECHO))
        _talk_and_sabotage(meta, ledger, faults * rounds, messages, chance)
        wait_until(lambda: not database.unsettled_messages())
        database.copy_into(ledger)
        ledger.unsettled = database.unsettled_messages()
        ledger.log = "".join(server.log.read_text(errors="replace") for server in servers)
    return ledger


def _talk_and_sabotage(
    meta: Any,
    ledger: ChannelLedger,
    faults: list[Callable[[], None]],
    messages: int,
    chance: random.Random,
) -> None:
    """Customers write for as long as faults come, even if that makes more messages."""
    is_over = threading.Event()
    chances = [random.Random(chance.random()) for _ in range(customers_for(messages))]

    def keep_talking(chance: random.Random) -> None:
        while not is_over.is_set():
            _talk(meta, meta.customer(), ledger, chance, is_over)

    with ThreadPoolExecutor(len(chances)) as pool:
        talks = [pool.submit(keep_talking, each) for each in chances]
        try:
            for number, fault in enumerate(faults):
                _wait_for_replies(ledger, messages * number // len(faults))
                fault()
            _wait_for_replies(ledger, messages)
        finally:
            is_over.set()
    for talk in talks:
        talk.result()
    _wait_for_replies(ledger, ledger.messages)


def _talk(
    meta: Any, customer: Any, ledger: ChannelLedger, chance: random.Random, is_over: threading.Event
) -> None:
    """Writes once the last message is acknowledged, and does not wait for its reply."""
    (keyword,) = chance.choices([BOOKING, flows.ECHO, flows.RELAY], [5, 4, 1])
    script, sent = Script(chance), list[Json]()
    for number in range(_MESSAGES_A_CUSTOMER):
        while ledger.messages - ledger.answered > _MOST_UNANSWERED and not is_over.wait(0.1):
            pass
        if is_over.wait(chance.uniform(0, 0.2)):
            return
        cue = script.any() if keyword == BOOKING else None
        plain = f"{'item' if number else keyword} {customer.id.removeprefix('US.')}x{number}"
        text = cue.text if cue else plain
        sent.append(customer.text(text))
        if cue:
            ledger.cues[sent[-1]["id"]] = cue
        post = partial(meta.post, messages=sent[-1:])
        if chance.random() < 0.05:
            with ThreadPoolExecutor(2) as pair:
                for twin in [pair.submit(post), pair.submit(post)]:
                    twin.result()
            ledger.deeds.append(TWINS)
        else:
            post()
        ledger.written[customer.id].append((sent[-1]["id"], text))
        ledger.message_ids.append(sent[-1]["id"])
        if chance.random() < 0.1:
            meta.post(messages=[chance.choice(sent)])
            ledger.deeds.append(REPEATS)


def _deliver(
    client: httpx.Client, urls: list[str], ledger: ChannelLedger, body: bytes, headers: Json
) -> None:
    """Again until it is acknowledged, as Meta does."""
    for _ in range(240):
        try:
            if client.post(random.choice(urls), content=body, headers=headers).status_code == 200:
                return
        except httpx.TransportError:
            pass
        ledger.deeds.append(UNANSWERED)
        time.sleep(0.5)
    raise RuntimeError("A webhook was never acknowledged.")


def _wait_for_replies(ledger: ChannelLedger, count: int) -> None:
    wait_for_count(lambda: ledger.answered, count)

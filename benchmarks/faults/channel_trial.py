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

from benchmarks.faults import author, flows
from benchmarks.faults.channel_checks import (
    CRASHES,
    KILLS,
    KILLS_IN_A_SEND,
    OUTAGES,
    REFUSED,
    REPEATS,
    TWINS,
    UNANSWERED,
    ChannelLedger,
    Said,
)
from benchmarks.faults.database import Database
from benchmarks.faults.host import ORGANIZATION, Host
from benchmarks.faults.ledger import Json
from benchmarks.faults.tool import Tool
from benchmarks.faults.trial import SET_UPS
from benchmarks.faults.workers import Workers, wait_until
from benchmarks.installing import installed
from benchmarks.serving import Server
from tests.fake_whatsapp import FakeWhatsApp, text_of

_MESSAGES_A_CUSTOMER = 25
_MESSAGES_A_ROUND = 1000
_WRITING_AT_ONCE = 8
_MOST_UNANSWERED = 400  # so that webhooks keep coming for as long as faults do
_PASSING_ERROR = 131000
_OUTAGE_SECONDS = 2
_STALL_SECONDS = 150  # longer than a send's longest pause


class Receiver:
    """Stands before the fake of WhatsApp: refuses some sends, and holds an answer back."""

    def __init__(self, meta: Any, ledger: ChannelLedger, chance: random.Random) -> None:
        self._meta, self._ledger, self._chance = meta, ledger, chance
        self._lock = threading.Lock()
        self.down_until = 0.0
        self.after_next_send: list[Callable[[], None]] = []
        meta.respond = self._respond

    def _respond(self, request: Any) -> Any:
        with self._lock:
            if time.monotonic() < self.down_until or self._chance.random() < 0.03:
                self._meta.fail(_PASSING_ERROR)
            answer = self._meta.take(request)
            if not isinstance(answer, dict):
                self._ledger.deeds.append(REFUSED)
                return answer
            customer = answer["contacts"][0]["user_id"]
            self._ledger.replies[customer].append(Said(text_of(request.json), time.monotonic()))
            deed = self.after_next_send.pop() if self.after_next_send else None
        if deed:
            deed()
        return answer


def play(vendor: str, messages: int, seed: int) -> ChannelLedger:
    ledger, chance = ChannelLedger(), random.Random(seed)
    server_count, workers_each = SET_UPS[vendor]
    with ExitStack() as stack:
        tool = stack.enter_context(Tool(ledger))
        meta = stack.enter_context(FakeWhatsApp(limits_rates=False))
        installation, postgres = stack.enter_context(
            installed(vendor, SKILLENGINE_TOOL_ALLOW=f"{tool.address},{meta.address}")
        )
        key = installation.new_organization(ORGANIZATION)
        servers = [
            stack.enter_context(Server(installation, workers_each)) for _ in range(server_count)
        ]
        host = stack.enter_context(closing(Host([server.url for server in servers], key, ledger)))
        path = author.set_up_channel(host, tool.address, meta.config)
        client = stack.enter_context(httpx.Client(timeout=30, trust_env=False))
        meta.deliver = partial(_deliver, client, [server.url + path for server in servers], ledger)
        receiver = Receiver(meta, ledger, random.Random(chance.random()))
        workers = Workers(servers, workers_each, host)

        is_over = threading.Event()
        with ThreadPoolExecutor(_WRITING_AT_ONCE) as pool:
            talks = [
                pool.submit(_talk, meta, meta.customer(), ledger, chance.random(), is_over)
                for _ in range(-(-messages // _MESSAGES_A_CUSTOMER))
            ]
            try:
                crash = postgres.restart if postgres else workers.kill_all
                _sabotage(ledger, receiver, workers, crash, messages, chance)
                _wait_for_replies(ledger, len(talks) * _MESSAGES_A_CUSTOMER)
            finally:
                is_over.set()
        for talk in talks:
            talk.result()
        database = Database(postgres.url if postgres else installation.folder / "db.sqlite3")
        wait_until(lambda: not database.unsettled_messages())
        database.copy_into(ledger)
        ledger.unsettled = database.unsettled_messages()
        ledger.log = "".join(server.log.read_text(errors="replace") for server in servers)
    return ledger


def _talk(
    meta: Any, customer: Any, ledger: ChannelLedger, seed: float, is_over: threading.Event
) -> None:
    """Writes once the last message is acknowledged, and does not wait for its reply."""
    chance, sent = random.Random(seed), list[Json]()
    keyword = flows.RELAY if chance.random() < 0.2 else flows.ECHO
    for number in range(_MESSAGES_A_CUSTOMER):
        while ledger.messages - ledger.answered > _MOST_UNANSWERED and not is_over.wait(0.1):
            pass
        if is_over.is_set():
            return
        text = f"{'item' if number else keyword} {customer.id.removeprefix('US.')}x{number}"
        sent.append(customer.text(text))
        post = partial(meta.post, messages=sent[-1:])
        if chance.random() < 0.05:
            with ThreadPoolExecutor(2) as pair:
                for twin in [pair.submit(post), pair.submit(post)]:
                    twin.result()
            ledger.deeds.append(TWINS)
        else:
            post()
        ledger.written[customer.id].append((sent[-1]["id"], text))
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


def _sabotage(
    ledger: ChannelLedger,
    receiver: Receiver,
    workers: Workers,
    crash: Callable[[], None],
    messages: int,
    chance: random.Random,
) -> None:
    def strike(deed: str, kill: Callable[[], None]) -> None:
        began = time.monotonic()
        kill()
        ledger.kills.append((began, time.monotonic()))
        ledger.deeds.append(deed)

    def in_a_send() -> None:
        """The receiver has the reply, and the worker will never learn it."""
        is_done = threading.Event()

        def kill() -> None:
            strike(KILLS_IN_A_SEND, workers.kill_all)
            is_done.set()

        receiver.after_next_send.append(kill)
        is_done.wait(_STALL_SECONDS)

    def outage() -> None:
        receiver.down_until = time.monotonic() + _OUTAGE_SECONDS
        ledger.deeds.append(OUTAGES)

    faults: list[Callable[[], object]] = [
        in_a_send,
        outage,
        lambda: strike(KILLS, partial(workers.kill, chance.choice(workers.killable()))),
        lambda: strike(CRASHES, crash),
    ] * max(1, messages // _MESSAGES_A_ROUND)
    for number, fault in enumerate(faults):
        _wait_for_replies(ledger, messages * number // len(faults))
        workers.settle()
        fault()


def _wait_for_replies(ledger: ChannelLedger, count: int) -> None:
    """Or until none has come for so long that the checks should say what is missing."""
    answered, since = 0, time.monotonic()
    while answered < count and time.monotonic() - since < _STALL_SECONDS:
        time.sleep(0.2)
        if (now := ledger.answered) > answered:
            answered, since = now, time.monotonic()

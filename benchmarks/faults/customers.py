"""Conversations, with the repeated and simultaneous messages that real channels deliver."""

import random
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

from benchmarks.faults.bookings import BOOKING
from benchmarks.faults.flows import CHARGE, ORDER
from benchmarks.faults.host import Host
from benchmarks.faults.ledger import Message
from benchmarks.faults.mocks import Tool
from benchmarks.faults.workers import wait_for_count

REPEATS = "earlier messages sent again"
TWINS = "one message sent twice at once"
BURSTS = "2 to 4 messages sent on a thread at once"
LATE = "messages that outlasted six tries, and were sent again at the end"


def keep_talking(host: Host, tool: Tool, chance: random.Random, is_over: threading.Event) -> None:
    while not is_over.is_set():
        flow = chance.choice([ORDER, CHARGE, BOOKING, BOOKING])
        thread = host.new_thread(flow, chance.random())
        said: list[Message] = []
        for _ in range(chance.randint(4, 30)):
            if is_over.wait(chance.uniform(0, 0.1)):
                return
            messages = _next_messages(host, thread, said, chance)
            if chance.random() < 0.01 and flow != BOOKING:
                tool.hold(messages[0])  # never released: if it calls the tool, that times out
            _deliver_together(host, messages)
            if flow == BOOKING and messages[0].id not in host.ledger.acknowledged:
                break  # the next would overtake it
            said += messages


def _next_messages(
    host: Host, thread: str, said: Sequence[Message], chance: random.Random
) -> list[Message]:
    """A script's messages must be taken in order, so they come in no bursts."""
    weights = [1 if said else 0, 1, 0 if thread in host.scripts else 1, 7]
    (manner,) = chance.choices([REPEATS, TWINS, BURSTS, None], weights)
    if manner:
        host.ledger.deeds.append(manner)
    if manner == REPEATS:
        return [chance.choice(said)]
    if manner == BURSTS:
        return [host.new_message(thread) for _ in range(chance.randint(2, 4))]
    return [host.new_message(thread)] * (2 if manner == TWINS else 1)


def _deliver_together(host: Host, messages: Sequence[Message]) -> None:
    if len(messages) == 1:
        host.deliver(messages[0])
        return
    with ThreadPoolExecutor(len(messages)) as pool:
        list(pool.map(host.deliver, messages, cycle(host.servers)))


def wait_for_turns(host: Host, turns: int) -> None:
    wait_for_count(lambda: len(host.ledger.acknowledged), turns)


def say_goodbye(host: Host) -> None:
    """With the faults over, send what outlasted its retries, and one more message a thread."""
    sent = {exchange.message for exchange in host.ledger.exchanges if exchange.message}
    settled = {exchange.message for exchange in host.ledger.exchanges if exchange.is_final}
    host.ledger.deeds += [LATE] * len(sent - settled)
    last_words = [host.new_message(thread) for thread in {message.thread for message in sent}]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(host.deliver, [message for message in sent if message not in settled]))
        list(pool.map(host.deliver, last_words))

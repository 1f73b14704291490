"""Conversations, with the repeated and simultaneous messages that real channels deliver."""

import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

from benchmarks.faults.flows import CHARGE, ORDER
from benchmarks.faults.host import Host
from benchmarks.faults.ledger import Message
from benchmarks.faults.tool import Tool

REPEATS = "earlier messages sent again"
TWINS = "one message sent twice at once"
BURSTS = "2 to 4 messages sent on a thread at once"
LATE = "messages that outlasted six tries, and were sent again at the end"


def keep_talking(host: Host, tool: Tool, chance: random.Random, is_over: threading.Event) -> None:
    while not is_over.is_set():
        thread = host.new_thread(chance.choice([ORDER, CHARGE]))
        said: list[Message] = []
        for _ in range(chance.randint(4, 30)):
            if is_over.wait(chance.uniform(0, 0.1)):
                return
            messages = _next_messages(host, thread, said, chance)
            if chance.random() < 0.01:
                tool.hold(messages[0])  # never released: if it calls the tool, that times out
            _deliver_together(host, messages)
            said += messages


def _next_messages(
    host: Host, thread: str, said: Sequence[Message], chance: random.Random
) -> list[Message]:
    (manner,) = chance.choices([REPEATS, TWINS, BURSTS, None], [1 if said else 0, 1, 1, 7])
    if manner:
        host.ledger.deeds.append(manner)
    if manner == REPEATS:
        return [chance.choice(said)]
    if manner == TWINS:
        return [host.new_message(thread)] * 2
    return [host.new_message(thread) for _ in range(chance.randint(2, 4) if manner else 1)]


def _deliver_together(host: Host, messages: Sequence[Message]) -> None:
    if len(messages) == 1:
        host.deliver(messages[0])
        return
    with ThreadPoolExecutor(len(messages)) as pool:
        list(pool.map(host.deliver, messages, cycle(host.servers)))


def wait_for_turns(host: Host, turns: int, deadline: float) -> None:
    while time.monotonic() < deadline:
        if len({message for message, _ in host.ledger.acknowledgements()}) >= turns:
            return
        time.sleep(0.5)


def say_goodbye(host: Host) -> None:
    """With the faults over, send what outlasted its retries, and one more message a thread."""
    sent = {exchange.message for exchange in host.ledger.exchanges if exchange.message}
    settled = {exchange.message for exchange in host.ledger.exchanges if exchange.is_final}
    host.ledger.deeds += [LATE] * len(sent - settled)
    last_words = [host.new_message(thread) for thread in {message.thread for message in sent}]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(host.deliver, [message for message in sent if message not in settled]))
        list(pool.map(host.deliver, last_words))

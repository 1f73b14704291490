"""The faults of a channel's trial. They hit the customers' messages as they come."""

import random
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.faults.channel_checks import (
    CRASHES,
    KILLS,
    KILLS_IN_A_MODEL_CALL,
    KILLS_IN_A_SEND,
    OUTAGES,
    REFUSED,
    ChannelLedger,
    Said,
)
from benchmarks.faults.mocks import Model
from benchmarks.faults.workers import Workers
from tests.fake_whatsapp import text_of

_PASSING_ERROR = 131000
_OUTAGE_SECONDS = 2
_SECONDS_TO_ARRIVE = 150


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
            said, text = self._ledger.replies[customer], text_of(request.json)
            self._ledger.answered += not said or said[-1].text != text
            said.append(Said(text, time.monotonic()))
            deed = self.after_next_send.pop() if self.after_next_send else None
        if deed:
            deed()
        return answer


class ChannelSaboteur:
    def __init__(
        self,
        ledger: ChannelLedger,
        workers: Workers,
        receiver: Receiver,
        model: Model,
        chance: random.Random,
    ) -> None:
        self._ledger, self._workers, self._receiver = ledger, workers, receiver
        self._model, self._chance = model, chance

    def faults(self, crash: Callable[[], None]) -> list[Callable[[], None]]:
        """One round."""
        return [
            self._kill_in_a_model_call,
            self._kill_in_a_send,
            self._outage,
            self._kill_one,
            partial(self._crash, crash),
        ]

    def _kill_in_a_model_call(self) -> None:
        is_done = threading.Event()

        def kill(caller: object) -> None:
            if worker := self._workers.behind(caller):
                self._workers.kill(worker)
                self._ledger.deeds.append(KILLS_IN_A_MODEL_CALL)
            is_done.set()

        self._workers.settle()
        self._model.during_next_call.append(kill)
        is_done.wait(_SECONDS_TO_ARRIVE)

    def _kill_in_a_send(self) -> None:
        """The receiver has the reply, and the worker will never learn it."""
        is_done = threading.Event()

        def kill() -> None:
            self._workers.kill_all()
            self._ledger.deeds.append(KILLS_IN_A_SEND)
            is_done.set()

        self._workers.settle()
        self._receiver.after_next_send.append(kill)
        is_done.wait(_SECONDS_TO_ARRIVE)

    def _outage(self) -> None:
        self._receiver.down_until = time.monotonic() + _OUTAGE_SECONDS
        self._ledger.deeds.append(OUTAGES)

    def _kill_one(self) -> None:
        self._workers.kill(self._chance.choice(self._workers.killable()))
        self._ledger.deeds.append(KILLS)

    def _crash(self, crash: Callable[[], None]) -> None:
        crash()
        self._ledger.deeds.append(CRASHES)

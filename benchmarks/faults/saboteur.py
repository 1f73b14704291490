"""The faults. Each is aimed at a turn of its own; the customers' turns are hit as they come."""

import itertools
import random
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

import httpx
import psutil

from benchmarks.faults import read_only
from benchmarks.faults.bookings import BOOKING, Script
from benchmarks.faults.database import Database
from benchmarks.faults.flows import CHARGE, HANG, ORDER, TOOL_SECONDS
from benchmarks.faults.host import Host, retrying
from benchmarks.faults.ledger import Cue, Exchange, Hang, Json, Message
from benchmarks.faults.mocks import Hold, Model, Tool
from benchmarks.faults.workers import Line, Workers, wait_until

BEFORE = "workers killed before a tool call"
DURING = "workers killed during a tool call"
AFTER = "workers killed after a tool call, before the turn was stored"
STORED = "workers killed once the turn was stored, with its answer lost"
DECIDING = "workers killed while the model decided on a correction"
WRITING = "workers killed while the model wrote a reply"
CORRECTED = "workers killed once a correction was stored, with its answer lost"
MISSED = "kills that missed their moment, and were tried again"
CRASHES = "database crashes"
HANGS = "crowds sent to a hanging tool"

_BOOKING_CUES: dict[str, Callable[[Script], Cue]] = {
    DECIDING: Script.go_back,
    WRITING: Script.ask_aside,
    CORRECTED: Script.correct,
}
_CROWD = 170  # far more than a worker lets wait
_TRIES_TO_AIM = 5
_SECONDS_TO_ARRIVE = 10


@dataclass(frozen=True)
class Victim:
    """A message that is to be hit, the call that it will make, and the line that it goes down."""

    message: Message
    call: Hold
    line: Line


class Saboteur:
    def __init__(
        self,
        host: Host,
        tool: Tool,
        model: Model,
        workers: Workers,
        database: Database,
        chance: random.Random,
    ) -> None:
        self._host, self._tool, self._workers, self._database = host, tool, workers, database
        self._model, self._chance, self._deeds = model, chance, host.ledger.deeds
        self._pool = ThreadPoolExecutor(2 * _CROWD)
        self._aftermath: list[Future[object]] = []
        self._is_retried_first = {
            **{flow: itertools.cycle([True, False, True]) for flow in (ORDER, CHARGE)},
            DECIDING: itertools.cycle([True, False, True]),
            WRITING: itertools.cycle([False, True, True]),
            CORRECTED: itertools.repeat(True),
        }
        # Each round leaves the outcome of a call unknown for both tools.
        self._flows = {
            BEFORE: itertools.cycle([ORDER, CHARGE]),
            DURING: itertools.cycle([CHARGE, ORDER]),
            AFTER: itertools.cycle([ORDER, CHARGE]),
            STORED: itertools.cycle([ORDER, CHARGE]),
        }
        self._strikes = {
            BEFORE: self._before,
            DURING: self._during,
            AFTER: self._after,
            STORED: self._once_stored,
            DECIDING: self._during,
            WRITING: self._during,
            CORRECTED: self._once_stored,
        }

    def close(self) -> None:
        """Waits until the victims have been answered."""
        self._pool.shutdown()
        for future in self._aftermath:
            future.result()

    def kill_in_each_phase(self) -> None:
        """Those in a booking come first, since a model's lease is the longest to wait out."""
        for phase in [*_BOOKING_CUES, *self._chance.sample(list(self._flows), len(self._flows))]:
            flow = next(self._flows[phase]) if phase in self._flows else None
            for _ in range(_TRIES_TO_AIM):
                has_hit = self._kill_in_flow(phase, flow) if flow else self._kill_in_booking(phase)
                self._deeds.append(phase if has_hit else MISSED)
                if has_hit:
                    break

    def crash_database(self, crash: Callable[[], None]) -> None:
        release = self._start_calls()
        crash()
        release()
        self._deeds.append(CRASHES)

    def make_read_only(self) -> None:
        """The calls that are under way are answered when their turns cannot be stored."""
        read_only.cast(self._host, self._database, ORDER, meanwhile=self._start_calls())

    def hang(self) -> None:
        """Fill one worker with calls that hang, and have that same worker finish another flow."""
        host, worker = self._host, self._workers.any()
        self._warm_up(worker)
        calling = self._message_that_calls(ORDER)
        others = [calling, host.new_message(calling.thread)]
        crowd = [host.new_message(host.new_thread(HANG)) for _ in range(_CROWD)]
        calls = [self._tool.hold(message) for message in crowd]
        with ExitStack() as stack:
            *lines, bystander = self._workers.lines_to(worker, _CROWD + 1)
            for line in (*lines, bystander):
                stack.enter_context(closing(line.client))
            tries = [self._send(*pair) for pair in zip(crowd, lines, strict=True)]
            wait_until(
                lambda: all(t.done() or c.is_open for t, c in zip(tries, calls, strict=True)),
                TOOL_SECONDS[HANG],
            )
            at_start = [call for call in calls if call.arrived.is_set()]
            answered = sum(self._is_answered(message, bystander) for message in others)
            still_open = sum(call.is_open for call in at_start)
            for call in calls:
                call.released.set()
            refused = [m for m, t in zip(crowd, tries, strict=True) if not t.result().is_final]
        self._aftermath += [self._pool.submit(host.deliver, message) for message in refused]
        host.ledger.hangs.append(Hang(len(at_start), still_open, len(others), answered))
        self._deeds.append(HANGS)

    def _warm_up(self, worker: psutil.Process) -> None:
        """A new worker loads its tables and the model's library in its first turns."""
        (line,) = self._workers.lines_to(worker, 1)
        script = self._host.scripts[thread := self._host.new_thread(BOOKING)]
        with closing(line.client):
            for cue in (script.open, script.ask_aside):
                self._host.deliver(self._host.scripted(thread, cue()), line.route)

    def _is_answered(self, message: Message, line: Line) -> bool:
        return retrying(lambda: self._host.send(message, line.route)).status == 200

    def _start_calls(self) -> Callable[[], None]:
        """Has one turn wait for the tool and one for the model. Gives what lets them go on."""
        calling = self._message_that_calls(self._chance.choice([ORDER, CHARGE]))
        thread = self._booking()
        asking = self._host.scripted(thread, self._host.scripts[thread].go_back())
        calls = [self._tool.hold(calling), self._model.hold(asking)]
        self._aftermath += [self._pool.submit(self._host.deliver, m) for m in (calling, asking)]
        for call in calls:
            call.arrived.wait(_SECONDS_TO_ARRIVE)

        def release() -> None:
            for call in calls:
                call.released.set()

        return release

    def _kill_in_flow(self, phase: str, flow: str) -> bool:
        message = self._message_that_calls(flow)
        # Before the host retries, the customer may have written again.
        following = [message, self._host.new_message(message.thread)]
        if not next(self._is_retried_first[flow]):
            following.reverse()
        return self._kill(phase, message, self._tool.hold(message), following)

    def _kill_in_booking(self, phase: str) -> bool:
        """What overtakes the retry is a side question, which leaves the script where it is."""
        host, thread = self._host, self._booking()
        script, is_overtaken = host.scripts[thread], not next(self._is_retried_first[phase])
        overtaking = [host.scripted(thread, script.ask_aside())] if is_overtaken else []
        message = host.scripted(thread, _BOOKING_CUES[phase](script))
        following = [*overtaking, message, host.scripted(thread, script.answer())]
        return self._kill(phase, message, self._model.hold(message), following)

    def _kill(self, phase: str, message: Message, call: Hold, following: list[Message]) -> bool:
        """A strike says whether the mock and the database show that it hit its moment."""
        (line,) = self._workers.lines_to(self._chance.choice(self._workers.killable()), 1)
        with closing(line.client):
            has_hit = self._strikes[phase](Victim(message, call, line))
        call.released.set()
        self._aftermath.append(self._pool.submit(lambda: list(map(self._host.deliver, following))))
        return has_hit

    def _before(self, victim: Victim) -> bool:
        with self._database.locking(victim.message.thread):
            sending = self._send(victim.message, victim.line)
            time.sleep(0.3)  # for the worker to decide, and to wait for the lock with its lease
            self._workers.kill(victim.line.worker)
            return sending.result().status is None and not victim.call.arrived.is_set()

    def _during(self, victim: Victim) -> bool:
        sending = self._send(victim.message, victim.line)
        victim.call.arrived.wait(_SECONDS_TO_ARRIVE)
        was_calling = victim.call.is_open
        self._workers.kill(victim.line.worker)
        return sending.result().status is None and was_calling and self._is_unfinished(victim)

    def _after(self, victim: Victim) -> bool:
        sending = self._send(victim.message, victim.line)
        victim.call.arrived.wait(_SECONDS_TO_ARRIVE)
        with self._database.locking(victim.message.thread):
            was_calling = victim.call.is_open
            victim.call.released.set()
            was_answered = was_calling and victim.call.hung_up.wait(_SECONDS_TO_ARRIVE)
            self._workers.kill(victim.line.worker)
            return sending.result().status is None and was_answered and self._is_unfinished(victim)

    def _once_stored(self, victim: Victim) -> bool:
        """Storing and answering are too close to strike between, so the answer is thrown away."""

        def lose_the_answer(method: str, path: str, body: Json) -> httpx.Response:
            if (response := victim.line.route(method, path, body)).is_success:
                raise httpx.ReadError("The answer was lost.")
            return response

        victim.call.released.set()
        self._host.send(victim.message, lose_the_answer)
        self._workers.kill(victim.line.worker)
        return self._database.has_turn(victim.message)

    def _is_unfinished(self, victim: Victim) -> bool:
        message = victim.message
        return self._database.is_held(message.thread) and not self._database.has_turn(message)

    def _message_that_calls(self, flow: str) -> Message:
        thread = self._host.new_thread(flow)
        for _ in ("the trigger", "the first answer"):
            self._host.deliver(self._host.new_message(thread))
        return self._host.new_message(thread)

    def _booking(self) -> str:
        """A thread that is inside the shared sub-flow, or has just come back from it."""
        host = self._host
        script = host.scripts[thread := host.new_thread(BOOKING, self._chance.random())]
        for cue in [script.open, *[script.answer] * self._chance.randint(1, 2)]:
            host.deliver(host.scripted(thread, cue()))
        return thread

    def _send(self, message: Message, line: Line) -> Future[Exchange]:
        return self._pool.submit(self._host.send, message, line.route)

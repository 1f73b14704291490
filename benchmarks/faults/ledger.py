"""What each party saw. Times are on the harness's monotonic clock."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

Json = dict[str, Any]

_SECONDS_TO_NOTICE = 2  # a mock may read a request a little after its sender has died


@dataclass(frozen=True)
class Message:
    thread: str
    id: str
    text: str  # no two messages have the same, but for a booking's "yes"


@dataclass(frozen=True)
class Exchange:
    """One request. Its status is None if the connection broke."""

    message: Message | None  # None for a publish or a rollback
    sent: float
    ended: float
    status: int | None = None
    body: Json = field(default_factory=dict)
    has_retry_after: bool = False

    @property
    def is_final(self) -> bool:
        return self.status is not None and not self.has_retry_after


@dataclass(frozen=True)
class Call:
    """As the tool received it."""

    id: str
    visit: str  # the answer that opened the run's one visit to the tool step
    code: str | None = None  # a booking's

    @property
    def tool(self) -> str:
        return self.visit.partition(" ")[0]


@dataclass(frozen=True)
class ModelCall:
    """As the model received it."""

    text: str  # the customer's message
    earlier: list[str]  # the customer's messages in its history
    draft: str  # what it wrote, unless it was asked to decide
    at: float


@dataclass(frozen=True)
class Cue:
    """A booking's message, and what must hold after its turn."""

    text: str
    flow: str
    question: str | None  # that is open
    last_words: str  # of the reply
    item: str | None
    code: str | None
    model: str | None = None  # what the model is called for
    is_correction: bool = False
    enters_shared_flow: bool = False


@dataclass(frozen=True)
class Spell:
    """A time for which PostgreSQL was read-only, and how each server answered."""

    messages_during: list[Exchange]
    readiness_during: list[int]
    messages_after: list[Exchange]
    readiness_after: list[int]


@dataclass(frozen=True)
class Publication:
    version: int
    sent: float
    acknowledged: float


@dataclass(frozen=True)
class Hang:
    """A crowd of hanging calls on one worker, and other threads' turns on that worker meanwhile."""

    calls_at_start: int
    calls_at_end: int
    turns_sent: int
    turns_answered: int


@dataclass(frozen=True)
class StoredTurn:
    thread: str
    message_id: str
    response: Json
    trace: list[Json]

    def events(self, kind: str) -> list[Json]:
        return [event for event in self.trace if event["type"] == kind]


@dataclass(frozen=True)
class StoredRun:
    id: str
    thread: str
    status: str
    collected_data: Json


@dataclass
class Ledger:
    vendor: str = "sqlite"
    # From the host and the author.
    exchanges: list[Exchange] = field(default_factory=list)
    publications: list[Publication] = field(default_factory=list)
    hangs: list[Hang] = field(default_factory=list)
    cues: dict[str, Cue] = field(default_factory=dict)  # by the message's id
    acknowledged: set[str] = field(default_factory=set)  # the messages' ids
    # From the saboteur.
    faults: list[tuple[float, float]] = field(default_factory=list)  # from when, until when
    spells: list[Spell] = field(default_factory=list)
    # From the mocks.
    calls: list[Call] = field(default_factory=list)
    model_calls: list[ModelCall] = field(default_factory=list)
    # From the database, once all is over. A thread's turns are in their order.
    turns: list[StoredTurn] = field(default_factory=list)
    runs: list[StoredRun] = field(default_factory=list)
    held_threads: list[str] = field(default_factory=list)
    log: str = ""  # the servers'
    # A line for each thing that was done on purpose.
    deeds: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.deeds)

    @contextmanager
    def fault(self) -> Iterator[None]:
        """Notes the time of something that may break a turn off."""
        began = time.monotonic()
        yield
        self.faults.append((began, time.monotonic() + _SECONDS_TO_NOTICE))

    def unexplained(self, times: Iterable[float], more: Iterable[tuple[float, float]] = ()) -> int:
        """How many repeats of one thing have no fault of their own since the time before."""
        unused, count = [*more, *self.faults], 0
        for first, again in pairwise(times):
            if fault := next((f for f in unused if first <= f[1] and f[0] <= again), None):
                unused.remove(fault)
            else:
                count += 1
        return count

    def acknowledgements(self) -> list[tuple[Message, Exchange]]:
        return [(e.message, e) for e in self.exchanges if e.message and e.status == 200]

"""What each party saw. Times are on the harness's monotonic clock."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    thread: str
    id: str
    text: str  # no two messages have the same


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

    @property
    def tool(self) -> str:
        return self.visit.partition(" ")[0]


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
    # From the host and the author.
    exchanges: list[Exchange] = field(default_factory=list)
    publications: list[Publication] = field(default_factory=list)
    hangs: list[Hang] = field(default_factory=list)
    # From the tool.
    calls: list[Call] = field(default_factory=list)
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

    def acknowledgements(self) -> list[tuple[Message, Exchange]]:
        return [(e.message, e) for e in self.exchanges if e.message and e.status == 200]

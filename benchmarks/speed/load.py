"""Plays conversations over kept-alive connections, and checks every reply.

The client is bare, so that it leaves the cores to the server and adds little to a latency.
"""

import asyncio
import json
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median, quantiles
from typing import Any, Self

import psutil

_PATIENCE_SECONDS = 600
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Exchange:
    path: str
    body: dict[str, Any]
    expected: str  # somewhere in the reply


Conversation = list[Exchange]


@dataclass(frozen=True)
class Target:
    port: int
    pid: int
    key: str = ""


@dataclass(frozen=True)
class Sample:
    latencies: list[float]
    cpu_seconds: float
    seconds: float

    def __add__(self, other: "Sample") -> "Sample":
        cpu, seconds = self.cpu_seconds + other.cpu_seconds, self.seconds + other.seconds
        return Sample(self.latencies + other.latencies, cpu, seconds)

    @property
    def cpu(self) -> float:
        """The server's, for one exchange."""
        return self.cpu_seconds / len(self.latencies)

    @property
    def p50(self) -> float:
        return median(self.latencies)

    @property
    def p99(self) -> float:
        return quantiles(self.latencies, n=100)[-1]

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


NOTHING = Sample([], 0, 0)


class Connection:
    def __init__(self, port: int) -> None:
        self.port = port
        self.latency = 0.0  # of its last request

    async def __aenter__(self) -> Self:
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._writer.close()

    async def send(self, line: str, header: str, body: str = "", status: int = 200) -> bytes:
        """`line` is a method and a path. Gives the reply's body."""
        request = (
            f"{line} HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        started = time.perf_counter()
        self._writer.write(request.encode())
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        reply = await self._reader.readexactly(int(length[1])) if length else b""
        self.latency = time.perf_counter() - started
        if not head.startswith(b"HTTP/1.1 %d" % status):
            raise AssertionError(f"{line} {body} was answered with {head + reply!r}")
        return reply

    async def time(self, exchange: Exchange, key: str) -> float:
        bearer, body = f"Authorization: Bearer {key}", json.dumps(exchange.body)
        reply = await self.send(f"POST {exchange.path}", bearer, body)
        if exchange.expected.encode() not in reply:
            raise AssertionError(f"{exchange} was answered with {reply!r}")
        return self.latency


def play(target: Target, conversations: Iterable[Conversation], connections: int = 1) -> Sample:
    latencies: list[float] = []
    queue = iter(list(conversations))

    async def everyone() -> None:
        clients = (_client(target, queue, latencies) for _ in range(connections))
        await asyncio.wait_for(asyncio.gather(*clients), _PATIENCE_SECONDS)

    cpu, started = cpu_seconds(target.pid), time.perf_counter()
    asyncio.run(everyone())
    seconds = time.perf_counter() - started
    return Sample(latencies, cpu_seconds(target.pid) - cpu, seconds)


def cpu_seconds(pid: int) -> float:
    """Of a process and all that it started, those that have ended too."""
    return sum(sum(each.cpu_times()[:4]) for each in _family(pid))


def megabytes(pid: int) -> float:
    """Of a process and its children, with the pages that they share counted once."""
    return float(sum(each.memory_full_info().pss for each in _family(pid))) / 1e6


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


async def _client(target: Target, queue: Iterator[Conversation], latencies: list[float]) -> None:
    async with Connection(target.port) as connection:
        for conversation in queue:
            for exchange in conversation:
                latencies.append(await connection.time(exchange, target.key))

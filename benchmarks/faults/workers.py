"""Finds the worker process behind a connection, so that a fault can be aimed at one request."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import httpx
import psutil

from benchmarks.faults.host import Host, Route, route_through
from benchmarks.serving import Server

# granian takes a worker that dies within 5.5 s of its respawn for a crash loop, and exits.
_SECONDS_TO_SETTLE = 6.5
_PATIENCE_SECONDS = 60
_STALL_SECONDS = 150  # longer than a send's longest pause


@dataclass(frozen=True)
class Line:
    """A kept-alive connection, and the worker at its other end."""

    client: httpx.Client
    worker: psutil.Process

    @property
    def route(self) -> Route:
        return route_through(self.client)


class Workers:
    def __init__(self, servers: Sequence[Server], each: int, host: Host) -> None:
        self._servers, self._each, self._host = servers, each, host
        self._count = len(servers) * each
        wait_until(lambda: len(self._alive()) == self._count)
        self._seen_since = dict.fromkeys(self._alive(), time.monotonic() - _SECONDS_TO_SETTLE)

    def killable(self, count: int = 1) -> list[psutil.Process]:
        """Waits until there are that many."""
        if not wait_until(lambda: len(self._settled()) >= count):
            raise RuntimeError("Killed workers were not replaced.")
        return self._settled()

    def settle(self) -> None:
        self.killable(self._count)

    def kill_all(self) -> None:
        self.kill(*self.killable(self._count))

    def kill(self, *workers: psutil.Process) -> None:
        with self._host.ledger.fault():
            for worker in workers:
                worker.kill()
            wait_until(lambda: not set(workers) & set(self._alive()))
        wait_until(lambda: len(set(self._alive()) - set(workers)) == self._count)
        self._settled()  # starts the clocks of the new ones

    def any(self) -> psutil.Process:
        wait_until(lambda: bool(self._alive()))
        return random.choice(self._alive())

    def behind(self, address: object) -> psutil.Process | None:
        """The worker that made a connection from that address."""
        for worker in self._alive():
            if any(each.laddr == address for each in worker.net_connections("tcp4")):
                return worker
        return None

    def lines_to(self, worker: psutil.Process, count: int) -> list[Line]:
        """The kernel deals connections out among a server's workers, so the others are dropped."""
        (server,) = (each for each in self._servers if each.process.pid == worker.ppid())
        deadline = time.monotonic() + _PATIENCE_SECONDS
        lines: list[Line] = []
        while len(lines) < count:
            if time.monotonic() > deadline:
                raise RuntimeError(f"Worker {worker.pid} takes no connections.")
            with ThreadPoolExecutor(16) as pool:
                urls = [server.url] * self._each * (count - len(lines))
                connected = list(pool.map(self._connect, urls))
            peers = {connection.raddr for connection in worker.net_connections("tcp4")}
            for client, address in connected:
                if address in peers and len(lines) < count:
                    lines.append(Line(client, worker))
                else:
                    client.close()
        return lines

    def _connect(self, url: str) -> tuple[httpx.Client, object]:
        """Gives the connection's own address too."""
        client = self._host.client(url, keep_alive_seconds=_PATIENCE_SECONDS)
        try:
            stream = client.get(f"{url}/healthz").extensions["network_stream"]
        except httpx.TransportError:
            return client, None
        return client, stream.get_extra_info("client_addr")

    def _settled(self) -> list[psutil.Process]:
        now, since = time.monotonic(), self._seen_since
        return [w for w in self._alive() if now - since.setdefault(w, now) >= _SECONDS_TO_SETTLE]

    def _alive(self) -> list[psutil.Process]:
        alive = []
        for server in self._servers:
            if server.process.poll() is not None:
                raise RuntimeError(f"A server has stopped:\n{server.log.read_text()[-2000:]}")
            for pid in server.workers():
                with suppress(psutil.NoSuchProcess):
                    if (worker := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
                        alive.append(worker)
        return alive


def wait_until(condition: Callable[[], bool], seconds: float = _PATIENCE_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def wait_for_count(count: Callable[[], int], wanted: int) -> None:
    """Or until it has not grown for so long that the checks should say what is missing."""
    reached, since = count(), time.monotonic()
    while reached < wanted and time.monotonic() - since < _STALL_SECONDS:
        time.sleep(0.2)
        if (now := count()) > reached:
            reached, since = now, time.monotonic()
    print(f"{time.strftime('%X')} {reached:,} turns so far", file=sys.stderr)

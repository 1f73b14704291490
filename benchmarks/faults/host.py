"""A chat backend that retries as the manual tells hosts to, and records every exchange."""

import itertools
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import httpx

from benchmarks.faults.bookings import BOOKING, Script
from benchmarks.faults.ledger import Cue, Exchange, Json, Ledger, Message

ORGANIZATION = "faults"
SPECIALIST = "specialists/shop/"
_PAUSES = (1, 2, 4, 8, 16, 32)

Route = Callable[[str, str, Json], httpx.Response]  # method, path, body


class Host:
    def __init__(self, urls: Sequence[str], key: str, ledger: Ledger) -> None:
        self.ledger = ledger
        self._key = key
        self._tls = httpx.create_ssl_context()  # unused, but slow to make for each client
        self._clients = [self.client(url) for url in urls]
        self.servers = [route_through(client) for client in self._clients]
        self.scripts: dict[str, Script] = {}
        self._numbers = itertools.count(1)

    def client(self, url: str, keep_alive_seconds: float = 5) -> httpx.Client:
        return httpx.Client(
            base_url=f"{url}/api/v1/orgs/{ORGANIZATION}/",
            headers={"Authorization": f"Bearer {self._key}"},
            timeout=90,
            limits=httpx.Limits(keepalive_expiry=keep_alive_seconds),
            verify=self._tls,
            trust_env=False,
        )

    def close(self) -> None:
        for client in self._clients:
            client.close()

    def readiness(self) -> list[int]:
        return [c.get(c.base_url.join("/readyz")).status_code for c in self._clients]

    def new_thread(self, flow: str, seed: float = 0) -> str:
        """A thread whose messages are all for that flow. A booking's follow a script."""
        thread = f"{flow}-{next(self._numbers)}"
        if flow == BOOKING:
            self.scripts[thread] = Script(random.Random(seed))
        return thread

    def new_message(self, thread: str) -> Message:
        if script := self.scripts.get(thread):
            return self.scripted(thread, script.any())
        message_id, keyword = f"message-{next(self._numbers)}", thread.partition("-")[0]
        return Message(thread, message_id, f"{keyword} {message_id}")

    def scripted(self, thread: str, cue: Cue) -> Message:
        message = Message(thread, f"message-{next(self._numbers)}", cue.text)
        self.ledger.cues[message.id] = cue
        return message

    def send(self, message: Message, route: Route | None = None) -> Exchange:
        """One try, to any server unless `route` is given."""
        body = {"thread": message.thread, "message_id": message.id, "text": message.text}
        return self.request("POST", f"{SPECIALIST}messages/", body, message, route)

    def deliver(self, message: Message, first: Route | None = None) -> Exchange:
        routes = iter([first])
        return retrying(lambda: self.send(message, next(routes, None)))

    def request(
        self,
        method: str,
        path: str,
        body: Json,
        message: Message | None = None,
        route: Route | None = None,
    ) -> Exchange:
        sent = time.monotonic()
        try:
            response = (route or random.choice(self.servers))(method, path, body)
        except httpx.TransportError:
            exchange = Exchange(message, sent, time.monotonic())
        else:
            answer = {"detail": response.text}
            with suppress(ValueError):
                answer = response.json()
            status, may_retry = response.status_code, "Retry-After" in response.headers
            exchange = Exchange(message, sent, time.monotonic(), status, answer, may_retry)
        self.ledger.exchanges.append(exchange)
        if message and exchange.status == 200:
            self.ledger.acknowledged.add(message.id)
        return exchange


def route_through(client: httpx.Client) -> Route:
    return lambda method, path, body: client.request(method, path, json=body)


def retrying(attempt: Callable[[], Exchange]) -> Exchange:
    for pause in _PAUSES[:-1]:
        if (exchange := attempt()).is_final:
            return exchange
        time.sleep(pause)
    return attempt()

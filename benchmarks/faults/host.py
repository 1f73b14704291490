"""A chat backend that retries as the manual tells hosts to, and records every exchange."""

import itertools
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import httpx

from benchmarks.faults.ledger import Exchange, Json, Ledger, Message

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

    def new_thread(self, flow: str) -> str:
        """A thread whose messages are all for that flow."""
        return f"{flow}-{next(self._numbers)}"

    def new_message(self, thread: str) -> Message:
        message_id, keyword = f"message-{next(self._numbers)}", thread.partition("-")[0]
        return Message(thread, message_id, f"{keyword} {message_id}")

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
        return exchange


def route_through(client: httpx.Client) -> Route:
    return lambda method, path, body: client.request(method, path, json=body)


def retrying(attempt: Callable[[], Exchange]) -> Exchange:
    for pause in _PAUSES[:-1]:
        if (exchange := attempt()).is_final:
            return exchange
        time.sleep(pause)
    return attempt()

"""The flows' HTTP tool. It records every call, and holds back the answers that it is told to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from benchmarks.faults.ledger import Call, Ledger, Message

_MOST_SECONDS_HELD = 60


@dataclass(frozen=True)
class Hold:
    arrived: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    hung_up: threading.Event = field(default_factory=threading.Event)  # answered or not

    @property
    def is_open(self) -> bool:
        return self.arrived.is_set() and not self.hung_up.is_set()


class Tool(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.ledger = ledger
        self.holds: dict[str, Hold] = {}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        for hold in self.holds.values():
            hold.released.set()
        self.shutdown()
        self.server_close()

    def hold(self, message: Message) -> Hold:
        """Calls that this message causes get no answer until the hold is released."""
        return self.holds.setdefault(message.text, Hold())


class _Handler(BaseHTTPRequestHandler):
    server: Tool
    timeout = _MOST_SECONDS_HELD

    def handle(self) -> None:
        with suppress(OSError):  # the caller was killed
            super().handle()

    def do_POST(self) -> None:
        try:
            visit = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["visit"]
        except (TypeError, ValueError):
            return  # killed half way through its request
        self.server.ledger.calls.append(Call(self.headers["Idempotency-Key"], visit))
        if hold := self.server.holds.get(visit):
            threading.Thread(target=self._watch, args=[hold], daemon=True).start()
            hold.arrived.set()
            hold.released.wait(_MOST_SECONDS_HELD)
        self.send_response(200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")
        if hold:
            hold.hung_up.wait(_MOST_SECONDS_HELD)

    def _watch(self, hold: Hold) -> None:
        """The engine closes its end once it has read the answer, or has given up."""
        with suppress(OSError):
            self.connection.recv(1)
        hold.hung_up.set()

    def log_message(self, format: str, *arguments: object) -> None:
        pass

"""The flows' tool and the language model. Each records its calls, and can hold answers back."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from benchmarks.faults import bookings
from benchmarks.faults.ledger import Call, Json, Ledger, Message, ModelCall
from tests.mock_model import Asked, Says, calls, chat_body

_MOST_SECONDS_HELD = 60


@dataclass(frozen=True)
class Hold:
    arrived: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    hung_up: threading.Event = field(default_factory=threading.Event)  # answered or not

    @property
    def is_open(self) -> bool:
        return self.arrived.is_set() and not self.hung_up.is_set()


class Mock(ThreadingHTTPServer):
    request_queue_size = 256
    most_seconds_held: float = _MOST_SECONDS_HELD

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.ledger = ledger
        self.holds: dict[str, Hold] = {}
        self.during_next_call: list[Callable[[object], None]] = []  # given the caller's address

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

    def take(self, headers: Headers, body: Json) -> tuple[str, Json]:
        """Records a call. Gives the text of the message that caused it, and the answer."""
        raise NotImplementedError


class Tool(Mock):
    def take(self, headers: Headers, body: Json) -> tuple[str, Json]:
        call = Call(headers["Idempotency-Key"], body["visit"], body.get(bookings.CODE))
        self.ledger.calls.append(call)
        return call.visit, {}


class Model(Mock):
    """No two of its drafts are the same, so a reply shows which call it came from."""

    most_seconds_held = bookings.MODEL_SECONDS / 2  # a script cannot go on after a time-out

    def take(self, headers: Headers, body: Json) -> tuple[str, Json]:
        asked = Asked(body)
        *earlier, text = (words for role, words in asked.texts if role == "user")
        word, _, rest = text.partition(" ")
        if bookings.DECIDE not in asked.tool_names:
            says = Says(f"Draft d{len(self.ledger.model_calls)} for {text}.")
        elif word == bookings.VAGUE:
            says = calls(bookings.DECIDE, {"skill": bookings.FLOWS[int(rest[0])]})
        else:
            says = calls(bookings.DECIDE, {"move": "back"} if word == bookings.REWIND else {})
        self.ledger.model_calls.append(ModelCall(text, earlier, says.text, time.monotonic()))
        return text, chat_body(says)


class _Handler(BaseHTTPRequestHandler):
    server: Mock
    timeout = _MOST_SECONDS_HELD
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):  # the caller was killed
            super().handle()

    def do_POST(self) -> None:
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except (TypeError, ValueError):
            return  # killed half way through its request
        text, answer = self.server.take(self.headers, body)
        with suppress(IndexError):
            self.server.during_next_call.pop()(self.client_address)
        if hold := self.server.holds.get(text):
            threading.Thread(target=self._watch, args=[hold], daemon=True).start()
            hold.arrived.set()
            hold.released.wait(self.server.most_seconds_held)
        content = json.dumps(answer).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        if hold:
            hold.hung_up.wait(_MOST_SECONDS_HELD)

    def _watch(self, hold: Hold) -> None:
        """The engine closes its end once it has read the answer, or has given up."""
        with suppress(OSError):
            self.connection.recv(1)
        hold.hung_up.set()

    def log_message(self, format: str, *arguments: object) -> None:
        pass

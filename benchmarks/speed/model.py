"""A language model that costs the server nothing: it answers at once, or hangs when told to."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

REPLY = "Thank you for asking. It takes a few days, and we write to you when it is done."
_COMPLETION = {
    "id": "completion",
    "object": "chat.completion",
    "created": 0,
    "model": "mock",
    "choices": [
        {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLY}}
    ],
    "usage": {"prompt_tokens": 500, "completion_tokens": 20, "total_tokens": 520},
}


class Model(ThreadingHTTPServer):
    """Speaks Chat Completions, in the benchmark's own process, unless given another answer."""

    request_queue_size = 256

    def __init__(self, answer: object = _COMPLETION) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.answer, self.calls = answer, 0
        self.arrival = threading.Condition()
        self.is_answering = threading.Event()
        self.is_answering.set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    @contextmanager
    def hanging(self) -> Iterator[None]:
        self.is_answering.clear()
        try:
            yield
        finally:
            self.is_answering.set()

    def wait_for_calls(self, count: int) -> None:
        with self.arrival:
            if not self.arrival.wait_for(lambda: self.calls >= count, 30):
                raise AssertionError(f"{count - self.calls} calls did not reach the model.")


class _Handler(BaseHTTPRequestHandler):
    server: Model
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        with self.server.arrival:
            self.server.calls += 1
            self.server.arrival.notify_all()
        self.server.is_answering.wait()
        body = json.dumps(self.server.answer).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass

"""A tool's HTTP endpoint on a loopback port.

with MockTool({"status": "shipped"}) as mock:
    settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
    mock.answer({"detail": "No such order"}, status=404)
    mock.redirect(other.url)
    mock.respond = lambda request: Answer({"echo": request.json})
    release = mock.hold()  # requests are recorded, then wait for release.set()
    mock.wait_for_requests(1)
"""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str  # as sent, with the query
    headers: Message  # looked up without case
    body: bytes

    @property
    def json(self):
        return json.loads(self.body) if self.body else None


@dataclass
class Answer:
    body: object = b""  # bytes are sent as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class RawAnswer:
    """For a server that misbehaves: `write` is given the connected socket."""

    write: Callable


class MockTool:
    def __init__(self, body=None, *, status=200, tls=None):
        self.requests = []
        self.answer({"ok": True} if body is None else body, status=status)
        self._arrival = threading.Condition()
        self._holds = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        for release in self._holds:
            release.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body=b"", *, status=200, headers=None):
        self.respond = lambda request: Answer(body, status, headers or {})

    def redirect(self, location, status=307):
        self.answer(status=status, headers={"Location": location})

    def hold(self, release=None):
        """Keep every answer back until the returned event is set, or the mock closes."""
        self._holds.append(release or threading.Event())
        return self._holds[-1]

    def wait_for_requests(self, count=1, seconds=10):
        with self._arrival:
            arrived = self._arrival.wait_for(lambda: len(self.requests) >= count, seconds)
        assert arrived, f"{len(self.requests)} of {count} requests arrived"

    def _receive(self, request):
        with self._arrival:
            self.requests.append(request)
            self._arrival.notify_all()
        for release in self._holds:
            release.wait()
        answer = self.respond(request)
        return answer if isinstance(answer, Answer | RawAnswer) else Answer(answer)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.mock._receive(Request(self.command, self.path, self.headers, body))
        with suppress(OSError):  # the caller may have hung up
            if isinstance(answer, RawAnswer):
                answer.write(self.connection)
            else:
                self._send(answer)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_CONNECT = _serve

    def _send(self, answer):
        body, headers = answer.body, answer.headers
        if not isinstance(body, bytes):
            body = json.dumps(body).encode()
            headers = {"Content-Type": "application/json", **headers}
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

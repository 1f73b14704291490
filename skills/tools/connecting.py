"""One call's connection, to a tool or to a language model."""

import socket
import threading
from contextlib import suppress
from typing import Any

from skills.tools.errors import TIMED_OUT, CallFailed


class Connection:
    """Lets the caller hang up, which frees the socket and wakes the thread that waits on it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._closed = False
        self.has_sent = False  # whether any of the request may have left

    def watch(self, event: str, details: dict[str, Any]) -> None:
        if event == "http11.send_request_headers.started":
            self.has_sent |= details["request"].method != b"CONNECT"
        if event != "connection.connect_tcp.complete":
            return
        stream = details["return_value"]
        with self._lock:
            if self._closed:  # a call already reported as failed must not be sent late
                stream.close()
                raise CallFailed(TIMED_OUT)
            # A duplicate, because starting TLS detaches the original.
            self._socket = stream.get_extra_info("socket").dup()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._socket:
                with self._socket, suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)

"""An outbound proxy on a loopback port. Whatever it is asked for, it reaches only `target`."""

import select
import socket

from tests.mock_tool import MockTool, RawAnswer


class MockProxy(MockTool):
    def __init__(self, target):
        super().__init__()
        self._target = target
        self.respond = lambda request: (
            RawAnswer(self._tunnel) if request.method == "CONNECT" else {"proxied": request.path}
        )

    def _tunnel(self, client):
        with socket.create_connection(("127.0.0.1", self._target.port)) as server:
            client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            other = {client: server, server: client}
            while ready := select.select(list(other), [], [], 10)[0]:
                if not (data := ready[0].recv(65_536)):
                    return
                other[ready[0]].sendall(data)

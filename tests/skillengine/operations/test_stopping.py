import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from skillengine.management.hangup import hangup_handling
from tests.executions.runtime.order_flow import ORDER_FLOW, turns
from tests.server import serve


@pytest.mark.django_db(transaction=True)
def test_sigterm_finishes_a_turn_in_flight_and_waits_for_no_idle_client(api, tool, post):
    api.publish("order", ORDER_FLOW)
    api.say("order")
    release = tool.hold()
    with (
        serve(workers=2, environment={"SKILLENGINE_TOOL_ALLOW": tool.address}) as server,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=15)) as kept_alive,
        socket.create_connection(("127.0.0.1", server.port)),  # never says anything
        ThreadPoolExecutor(1) as pool,
    ):
        kept_alive.request("GET", "/healthz")
        kept_alive.getresponse().read()
        turn = pool.submit(post, server, "7")
        tool.wait_for_requests(1)

        server.process.send_signal(signal.SIGTERM)
        time.sleep(1)
        assert server.process.poll() is None
        release.set()

        assert turn.result().json()["reply"] == "Order 7 is shipped."
        assert server.process.wait(15) == 0
    assert [turn["action"] for turn in turns(api)] == ["ask", "end"]


@pytest.mark.django_db(transaction=True)
def test_a_closed_terminal_stops_the_server():
    with serve() as server:
        os.killpg(server.process.pid, signal.SIGHUP)
        assert server.process.wait(60) == 0


def test_under_nohup_a_hangup_stays_ignored():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    handle_hangups = hangup_handling()
    signal.signal(signal.SIGHUP, print)  # as granian does
    handle_hangups()
    assert signal.signal(signal.SIGHUP, before) == signal.SIG_IGN

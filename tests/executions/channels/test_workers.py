"""Channels' jobs in a real server of one worker."""

import time
from contextlib import ExitStack, closing

import httpx
import pytest

from benchmarks.faults import author, flows
from benchmarks.faults.database import Database
from benchmarks.faults.host import ORGANIZATION, Host
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.workers import wait_until
from benchmarks.installing import installed
from benchmarks.serving import Server
from skillengine.storage import CONNECTIONS_PER_WORKER
from tests.fake_whatsapp import FakeWhatsApp
from tests.mock_tool import MockTool

SLOW = CONNECTIONS_PER_WORKER + 2  # so that a turn which kept its connection would show


@pytest.mark.slow
def test_slow_turns_hold_up_no_other_and_are_finished_before_the_server_stops(vendor):
    with ExitStack() as stack:
        tool, meta = stack.enter_context(MockTool()), stack.enter_context(FakeWhatsApp())
        allowed = f"{tool.address},{meta.address}"
        installation, postgres = stack.enter_context(
            installed(vendor, SKILLENGINE_TOOL_ALLOW=allowed)
        )
        key, ledger = installation.new_organization(ORGANIZATION), Ledger()
        server = stack.enter_context(Server(installation, 1))
        stack.callback(lambda: print(server.log.read_text()))  # shown if the test fails
        host = stack.enter_context(closing(Host([server.url], key, ledger)))
        url = server.url + author.set_up_channel(host, tool.address, meta.config)
        assert host.request("PATCH", "tools/order/", {"timeout_seconds": 30}).status == 200
        client = stack.enter_context(httpx.Client(timeout=30, trust_env=False))
        meta.deliver = lambda body, headers: client.post(url, content=body, headers=headers)

        first = meta.customer()  # pays for what a worker loads once
        first.writes(flows.ECHO)
        assert wait_until(lambda: first.texts)

        release = tool.hold()
        for _ in range(SLOW):
            meta.customer().writes(flows.RELAY)
        tool.wait_for_requests(SLOW, seconds=30)
        other = meta.customer()
        other.writes(flows.ECHO)
        assert wait_until(lambda: other.texts == [flows.echo_of(flows.ECHO)])
        database = Database(postgres.url if postgres else installation.folder / "db.sqlite3")
        database.copy_into(ledger)
        assert len(ledger.held_threads) == SLOW

        server.process.terminate()
        time.sleep(1)  # in which it would otherwise exit
        release.set()
        server.process.wait(60)
        database.copy_into(ledger)
        assert (len(ledger.turns), ledger.held_threads) == (SLOW + 2, [])

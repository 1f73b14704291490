import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import psycopg
import pytest
from django.db import connection

from tests.server import serve


@pytest.mark.django_db(transaction=True)
def test_two_workers_serve_the_test_database(api):
    headers = {"Authorization": f"Bearer {api.key}"}
    with serve(workers=2) as server, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: httpx.get(server.url + api.url, headers=headers), range(24))
        assert [answer.json()["slug"] for answer in answers] == ["support"] * 24
        server.stop()
        assert server.process.returncode == 0
        assert server.log.splitlines() == [
            f"Skill Engine is serving at {server.url}. Stop it with Ctrl+C."
        ]


@pytest.mark.django_db(transaction=True)
def test_idle_connections_lock_no_one_out_and_do_not_delay_a_stop():
    with serve() as server, ExitStack() as stack:
        for _ in range(200):
            idle = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=9)))
            idle.request("GET", "/healthz")
            assert idle.getresponse().read() == b'{"status": "ok"}'
        server.stop()
        assert server.process.returncode == 0


@pytest.mark.django_db(transaction=True)
def test_a_port_that_another_server_has_is_refused(machine):
    with serve() as server:
        assert f"Port {server.port} is in use" in machine.refusal("serve", "--port", server.port)


def test_servers_that_start_together_migrate_and_add_the_shop_once(machine):
    servers = [machine.serve("--demo") for _ in range(3)]
    with ExitStack() as stack:
        for server in servers:
            stack.push(server)
        for server in servers:
            server.wait_until_ready()
        assert len({server.log.replace(server.url, "") for server in servers}) == 1


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs a database server")
def test_a_server_outlives_a_database_outage(machine):
    name = psycopg.conninfo.conninfo_to_dict(machine.variables["DATABASE_URL"])["dbname"]
    postgres = psycopg.connect(os.environ["DATABASE_URL"], autocommit=True)
    with postgres, machine.serve() as server, httpx.Client(timeout=30) as client:
        postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        postgres.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
        assert client.get(f"{server.url}/readyz").status_code == 503
        assert client.get(f"{server.url}/healthz").status_code == 200
        postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        server.wait_until_ready()

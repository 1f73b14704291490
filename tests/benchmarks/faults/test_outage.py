import socket
import threading

import pytest
from django.db import connection
from psycopg_pool import ConnectionPool

from skillengine import storage


def test_the_pool_leaves_reconnecting_to_the_next_request(monkeypatch, tmp_path):
    """Left to itself it backs off for five minutes, and no request can hurry it."""
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        url = f"postgresql://user@127.0.0.1:{never_listening.getsockname()[1]}/skills"
        monkeypatch.setenv("DATABASE_URL", url)
        options, gave_up = storage.database(tmp_path)["OPTIONS"]["pool"], threading.Event()
        with ConnectionPool(url, reconnect_failed=lambda _: gave_up.set(), **options) as pool:
            assert gave_up.wait(60)
            assert pool.get_stats()["pool_size"] == 0


@pytest.mark.django_db
@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL has a pool.")
def test_a_pool_full_of_cut_connections_fails_no_request():
    other = connection.copy("other")
    other.pool.open()
    try:
        held = [other.pool.getconn() for _ in range(storage.CONNECTIONS_PER_WORKER)]
        pids = [each.info.backend_pid for each in held]
        for each in held:
            other.pool.putconn(each)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pid, 5000) FROM unnest(%s) pid", [pids])
        fresh = other.get_new_connection({})
        assert fresh.execute("SELECT 1").fetchone() == (1,)
        other.pool.putconn(fresh)
    finally:
        other.close_pool()

import socket
import threading

from psycopg_pool import ConnectionPool

from skillengine import environment


def test_the_pool_leaves_reconnecting_to_the_next_request(monkeypatch, tmp_path):
    """Left to itself it backs off for five minutes, and no request can hurry it."""
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        url = f"postgresql://user@127.0.0.1:{never_listening.getsockname()[1]}/skills"
        monkeypatch.setenv("DATABASE_URL", url)
        options, gave_up = environment.database(tmp_path)["OPTIONS"]["pool"], threading.Event()
        with ConnectionPool(url, reconnect_failed=lambda _: gave_up.set(), **options) as pool:
            assert gave_up.wait(60)
            assert pool.get_stats()["pool_size"] == 0

import httpx
import pytest


@pytest.fixture
def post(api):
    """Sends one message to a real server, on a new connection, so that any worker may take it."""
    headers = {"Authorization": f"Bearer {api.key}"}
    limits = httpx.Limits(max_keepalive_connections=0)
    with httpx.Client(headers=headers, limits=limits, timeout=30) as client:

        def send(server, text, thread="t", headers=None, **fields):
            body = {"thread": thread, "text": text, **fields}
            return client.post(f"{server.url}{api.url}messages/", json=body, headers=headers)

        yield send

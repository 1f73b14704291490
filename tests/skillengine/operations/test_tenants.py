"""What one organization does to a real server leaves room for another."""

import io
import json
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
from django.db import OperationalError, connection

from skillengine.storage import CONNECTIONS_PER_ORGANIZATION
from skills.fairness.seats import Seat
from skills.models.plain_sql import note_transfer, release_connection
from skills.services import limits
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.api_client import Api
from tests.definitions import guidance
from tests.factories import SpecialistFactory
from tests.server import serve

pytestmark = pytest.mark.django_db(transaction=True)

LARGE = limits.REQUEST_BYTES + 1


@pytest.fixture
def rival():
    return Api(SpecialistFactory())


@pytest.fixture
def server():
    with serve() as server:
        yield server


@pytest.fixture
def stall(server):
    """Begins an upload, and sends none of its body."""
    with ExitStack() as sockets:

        def begin(path, caller, size):
            upload = sockets.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
            upload.sendall(
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{caller}\r\nExpect: 100-continue\r\n"
                "Content-Type: multipart/form-data; boundary=b\r\n"
                f"Content-Length: {size}\r\n\r\n".encode()
            )
            return int(upload.recv(100).split()[1])  # 100 once the server reads the body

        yield begin


def bearer(api):
    return f"Authorization: Bearer {api.key}"


def test_stalled_uploads_hold_up_nobody(api, rival, server, stall, post):
    assert {stall(f"{rival.url}import/", bearer(rival), 1000) for _ in range(200)} == {100}
    assert post(server, "hello").status_code == 200
    assert httpx.get(f"{server.url}/readyz").status_code == 200
    own = httpx.get(server.url + rival.url, headers={"Authorization": f"Bearer {rival.key}"})
    assert own.status_code == 200


def test_large_uploads_are_read_only_for_insiders_and_a_few_at_once(
    api, rival, owner, outsider, stall
):
    member, stranger = (
        f"Cookie: sessionid={logged_in(each).cookies['sessionid'].value}"
        for each in (owner, outsider)
    )
    route, page = f"{api.url}import/", f"{SUPPORT}exchange/"
    for path, caller in [
        (route, "Accept: */*"),
        (route, "Authorization: Bearer wrong"),
        (route, bearer(rival)),
        (page, stranger),
    ]:
        assert stall(path, caller, LARGE) == 401, (path, caller)
    assert stall("/admin/login/", member, LARGE) == 413
    assert stall(f"{api.url}messages/", bearer(api), LARGE) == 413

    assert stall(page, member, LARGE) == 100
    answers = [stall(route, bearer(api), LARGE) for _ in range(limits.LARGE_UPLOADS)]
    assert answers == [100] * (limits.LARGE_UPLOADS - 1) + [503]
    assert stall(f"{rival.url}import/", bearer(rival), LARGE) == 100


def test_a_large_upload_and_a_download_pass_the_gate_whole(api, owner, server):
    bundle = json.dumps({"format": 1, "skills": [{"slug": "new", "definition": guidance()}]})
    file = {"file": ("a.json", io.BytesIO(bundle.encode() + b" " * LARGE))}
    key = {"Authorization": f"Bearer {api.key}"}
    httpx.post(f"{server.url}{api.url}import/", files=file, headers=key, timeout=60)
    assert api.request("get", "skills/new/").status_code == 200

    for number in range(20):
        api.say(f"Message {number} " + "x" * 10_000)
    browser, export = logged_in(owner), f"{ACME}conversations/?export"
    cookie = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
    served = httpx.get(server.url + export, headers=cookie, timeout=60).content
    assert len(served) > 200_000 and served == browser.get(export).getvalue()


def test_an_organization_cannot_take_every_connection(monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no pool")
    monkeypatch.setattr(connection.pool, "timeout", 1)
    connection.close()

    def connects(tenant):
        own = connection.copy()
        held.callback(own.close)
        with Seat(tenant, "request", lambda: None).occupied():
            try:
                own.ensure_connection()
            except OperationalError:
                return False
        return True

    with ExitStack() as held:
        answers = [connects("busy") for _ in range(CONNECTIONS_PER_ORGANIZATION + 1)]
        assert answers == [True] * CONNECTIONS_PER_ORGANIZATION + [False]
        assert connects("quiet")
    with ExitStack() as held:
        assert connects("busy")


def test_work_that_is_back_from_a_call_outwaits_its_organizations_other_work(monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no pool")
    monkeypatch.setattr(connection.pool, "timeout", 1)
    release_connection()
    others = [connection.copy() for _ in range(CONNECTIONS_PER_ORGANIZATION)]
    with ExitStack() as held, Seat("busy", "request", lambda: None).occupied():
        for other in others:
            other.inc_thread_sharing()
            other.ensure_connection()
            held.callback(other.close)
        threading.Timer(1.5, others[0].close).start()
        connection.ensure_connection()
        assert others[0].connection is None
        connection.close()


def test_a_connection_that_has_carried_a_large_value_is_replaced():
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no pool")
    for size, is_replaced in [(2**25, True), (1000, False)]:
        connection.ensure_connection()
        used = connection.connection
        note_transfer(size)
        connection.close()
        assert used.closed is is_replaced

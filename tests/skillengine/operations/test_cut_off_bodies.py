"""Requests whose connection closes early, sent to a real server over raw sockets."""

import json
import socket
from contextlib import suppress

import httpx
import pytest

from skills.models import Job
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.server import serve
from tests.skills.api.samples import everything_stored, guidance

pytestmark = pytest.mark.django_db(transaction=True)

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
CSRF = "a" * 32
BUNDLE = json.dumps({"format": 1, "skills": [{"slug": "new", "definition": guidance()}]})
UPLOAD = (
    '--b\r\nContent-Disposition: form-data; name="file"; filename="a.json"\r\n\r\n'
    f"{BUNDLE}\r\n--b--\r\n"
)


def send(server, data):
    """Closes its side after `data`, and gives all that the server then says."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        with suppress(ConnectionResetError), connection.makefile("rb") as answer:
            return answer.read()
    return b""


def cut_short(body):
    """The framing header and what follows it, for each way to lose the end of `body`."""
    for arrived in {"", body[: len(body) // 2], body[:-1]}:
        yield f"Content-Length: {len(body)}", arrived
        yield "Transfer-Encoding: chunked", f"{len(body):x}\r\n{arrived}"
    yield "Transfer-Encoding: chunked", ""
    yield "Transfer-Encoding: chunked", f"1\r\n{body[0]}\r\n"


def all_but_jobs():
    """The server schedules and runs its recurring jobs, whatever it is sent."""
    return {model: rows for model, rows in everything_stored().items() if model is not Job}


@pytest.fixture
def drafted(api):
    """Version 2 is live, and the draft is another."""
    api.publish("refunds", guidance(instructions="One"))
    api.publish("refunds", guidance(instructions="Two"))
    api.ok("put", "skills/refunds/", {"definition": guidance(instructions="Unfinished")})


def test_nothing_acts_on_a_body_that_is_cut_off(api, owner, drafted):
    key = f"Authorization: Bearer {api.key}"
    session = logged_in(owner).cookies["sessionid"].value
    login = f"Cookie: sessionid={session}; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}"
    skill = f"{api.url}skills/refunds/"
    requests = [
        (f"POST {skill}publish/", key, JSON, '{"version": 1}'),
        (f"POST {api.url}import/", key, "multipart/form-data; boundary=b", UPLOAD),
        (f"POST {ACME}keys/", login, FORM, "role=admin&name=Website"),
        (f"POST {SUPPORT}skills/refunds/toggle/", login, FORM, "enabled=true"),
        (f"POST {skill}unpublish/", key, JSON, "{}"),
        (f"DELETE {skill}", key, JSON, "{}"),
    ]
    with serve() as server:
        before, sent = all_but_jobs(), 0
        for target, caller, kind, body in requests:
            head = f"{target} HTTP/1.1\r\nHost: localhost\r\n{caller}\r\nContent-Type: {kind}\r\n"
            for framing, arrived in cut_short(body):
                send(server, f"{head}{framing}\r\n\r\n{arrived}".encode())
                sent += 1
        server.stop()  # it finishes what is in flight
        statuses = [
            json.loads(line)["status"] for line in server.log.splitlines() if '"route"' in line
        ]
    assert all_but_jobs() == before
    assert statuses.count(400) == sent

    with serve() as server:  # and whole, each of them is acted on
        for target, caller, kind, body in requests:
            method, path = target.split()
            headers = dict(line.split(": ") for line in caller.split("\r\n")) | {
                "Content-Type": kind
            }
            response = httpx.request(method, server.url + path, content=body, headers=headers)
            assert response.status_code < 400, target


def test_chunks_are_taken_only_as_a_whole_json_object(api, drafted):
    def publish(*chunks):
        url = f"{server.url}{api.url}skills/refunds/publish/"
        return httpx.post(url, content=iter(chunks), headers={"Authorization": f"Bearer {api.key}"})

    with serve() as server:
        assert "must be one whole JSON object" in publish().json()["detail"]
        assert publish(b'{"vers', b'ion": 1}').status_code == 200
        assert api.ok("get", "skills/refunds/")["published_version"] == 1

        no_settings = b"\0\0\0\4\0\0\0\0\0"
        answer = send(server, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + no_settings)
        assert answer == b"" or answer.startswith(b"HTTP/1.1 4"), "HTTP/2 is not spoken"

import json
import logging
import re
import sys
from contextlib import contextmanager

import httpx
import psycopg
import pytest
from django.db import connection

from skillengine import logs
from tests.definitions import call, flow
from tests.executions.runtime.order_flow import ORDER_FLOW
from tests.server import serve
from tests.skillengine.operations import unruly_tools

CANARY = "canary"


@contextmanager
def turns_cannot_be_stored():
    """The database refuses each new turn, with an error that quotes it."""
    if connection.vendor == "postgresql":
        add = "ALTER TABLE executions_turn ADD CONSTRAINT broken CHECK (false) NOT VALID"
        drop = "ALTER TABLE executions_turn DROP CONSTRAINT broken"
    else:
        add = f"""CREATE TRIGGER broken BEFORE INSERT ON executions_turn
                  BEGIN SELECT RAISE(ABORT, '{CANARY}'); END"""
        drop = "DROP TRIGGER broken"
    with connection.cursor() as cursor:
        cursor.execute(add)
        try:
            yield
        finally:
            cursor.execute(drop)


def misuse_the_admin(server):
    with httpx.Client(base_url=server.url, timeout=30) as browser:
        browser.get(f"/{CANARY}?q={CANARY}")
        browser.request(CANARY, "/admin/")
        browser.get("/admin/", headers={"Host": f"{CANARY}.example"})
        browser.get("/metrics", headers={"Authorization": f"Bearer {CANARY}"})
        browser.get("/admin/login/")
        form = {"username": CANARY, "password": CANARY}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        browser.post("/admin/login/", data=form)
        browser.post("/admin/login/", data=form, headers={"Origin": f"https://{CANARY}.example"})


@pytest.mark.django_db(transaction=True)
def test_a_failing_server_logs_json_with_no_text_or_secret(api, tool, post, settings):
    settings.SKILLENGINE_PYTHON_TOOLS = dict.fromkeys(["leak", "die"], "json.dumps")
    api.ok("patch", "../../tools/lookup/", {"url": f"{tool.url}/{CANARY}", "method": "GET"})
    api.publish("order", ORDER_FLOW)
    for name in ("leak", "die"):
        api.add_tool(name, function=name)
        arguments = {"number": {"value": CANARY}}
        api.publish(name, flow(name, call("result", name, arguments=arguments)))
    tool.answer(CANARY, status=500)
    variables = {
        "SKILLENGINE_LOG_LEVEL": "debug",
        "SKILLENGINE_TOOL_ALLOW": tool.address,
        "SKILLENGINE_PYTHON_TOOLS": unruly_tools.REGISTERED,
    }
    with serve(environment=variables) as server:
        post(server, "order", CANARY, headers={"X-Request-ID": "asked"})
        post(server, CANARY, CANARY, headers={"X-Request-ID": "tool-failed"})
        post(server, f"leak {CANARY}", headers={"X-Request-ID": "tool-crashed"})
        assert post(server, [CANARY], **{CANARY: CANARY}).status_code == 400
        with turns_cannot_be_stored():
            crashed = post(server, CANARY, CANARY)
        misuse_the_admin(server)
        with pytest.raises(httpx.TransportError):
            post(server, "die", "another")
        server.wait_until_ready()
        server.stop()
        log = server.log

    for secret in (CANARY, api.key, settings.SECRET_KEY):
        assert secret.lower() not in log.lower()
    entries = [json.loads(line) for line in log.splitlines() if "is serving at" not in line]

    def of(request_id):
        return [entry for entry in entries if entry.get("request_id") == request_id]

    [asked] = of("asked")
    expected = {"level": "INFO", "method": "POST", "status": 200, "specialist": "support"}
    assert expected.items() <= asked.items()
    assert asked["route"] == "/api/v1/orgs/{org}/specialists/{specialist}/messages"
    assert "status 500" in of("tool-failed")[0]["message"]
    assert "ValidationError" in of("tool-crashed")[-2]["message"]
    cause, request = of(crashed.headers["X-Request-ID"])
    assert re.match(r"IntegrityError: (SQLSTATE 23514|SQLITE_CONSTRAINT)", cause["exception"])
    assert "store.py" in cause["exception"]
    assert (request["level"], request["status"]) == ("ERROR", 500)
    for event in (
        "[withheld] at ",
        "UserWarning at",
        "outside a request",
        "SKILLENGINE_ALLOWED_HOSTS",
        "login failure",
        "Origin checking failed",
        "Unexpected exit from worker",
    ):
        assert any(event in entry["message"] for entry in entries), event


@pytest.mark.parametrize("sent", ["", "two words", "é", "a" * 129, 'a"b', "a\nb"])
def test_a_request_id_that_is_not_sane_is_replaced(client, sent):
    first, second = (client.get("/healthz", headers={"X-Request-ID": sent}) for _ in range(2))
    assert re.fullmatch("[0-9a-f]{32}", first["X-Request-ID"])
    assert first["X-Request-ID"] != second["X-Request-ID"]


def record_of(error):
    try:
        raise error from KeyError(CANARY)
    except Exception:
        return logging.LogRecord("skills", 40, "", 1, "Failed: %s", (error,), sys.exc_info())


@pytest.mark.parametrize(
    ("error", "summary"),
    [
        (ValueError(CANARY), "ValueError"),
        (FileNotFoundError(2, CANARY, CANARY), "FileNotFoundError: No such file or directory"),
        (psycopg.OperationalError(f"refused\nDETAIL: {CANARY}"), "OperationalError: refused"),
        (psycopg.errors.UniqueViolation(CANARY), "UniqueViolation: SQLSTATE 23505"),
    ],
)
def test_text_is_as_safe_as_json(error, summary):
    text = logs.TextFormatter().format(record_of(error))
    assert f" ERROR skills Failed: {summary}\n{summary}\n" in text
    assert "in record_of\nCaused by KeyError" in text
    assert CANARY not in text


def test_debugging_shows_everything():
    assert "ValueError: why" in logs.TextFormatter(verbatim=True).format(
        record_of(ValueError("why"))
    )

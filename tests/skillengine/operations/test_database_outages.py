"""A database that is read-only, locked or asked for the impossible."""

import sqlite3

import psycopg
import pytest
from django.db import Error, connection, connections
from django.test import Client

from skillengine import storage
from skills.models.outages import is_outage

postgresql_only = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")


def as_django_raises(cause):
    with pytest.raises(Error) as raised, connection.wrap_database_errors:
        raise cause
    return raised.value


@pytest.fixture
def read_only(transactional_db):
    """Makes this thread's connection read-only, as a demoted server's is."""
    statement = {
        "sqlite": "PRAGMA query_only = on",
        "postgresql": "SET default_transaction_read_only = on",
    }
    yield lambda: connection.cursor().execute(statement[connection.vendor])
    connection.close()


def test_a_write_is_refused_for_now_and_succeeds_on_the_next_connection(read_only, api):
    read_only()
    refused = api.request("patch", "", {"name": "Later"})
    assert (refused.status_code, refused["Retry-After"]) == (503, "1")
    connection.close()
    if connection.vendor == "postgresql":
        for _ in range(storage.CONNECTIONS_PER_WORKER):  # none in the pool is read-only
            assert Client().get("/readyz").status_code == 200
            connection.close()
    assert api.request("patch", "", {"name": "Later"}).status_code == 200


def test_a_page_says_to_try_again(read_only, owner):
    owner.user.set_password("a long password")
    owner.user.save()
    read_only()
    login = {"username": owner.user.username, "password": "a long password"}
    page = Client(raise_request_exception=False).post("/admin/login/", login)
    assert (page.status_code, page["Retry-After"]) == (503, "1")
    assert "Try again" in page.text


@postgresql_only
def test_a_read_only_server_is_not_ready(read_only, client):
    read_only()
    response = client.get("/readyz")
    assert (response.status_code, response.json()["detail"]) == (503, "The database is read-only.")


@postgresql_only
@pytest.mark.parametrize(
    ("code", "passes"),
    [
        *((code, True) for code in ("25006", "57014", "55P03", "40P01", "53100", "57P01")),
        *((code, False) for code in ("54000", "54001", "55000", "42P01", "23505", "XX000")),
    ],
)
def test_the_sqlstate_tells_whether_to_try_again(db, code, passes):
    assert is_outage(as_django_raises(psycopg.errors.lookup(code)())) is passes


def test_a_statement_that_can_never_work_is_no_outage(db):
    with pytest.raises(Error) as raised:
        connection.cursor().execute("SELECT * FROM no_such_table")
    assert not is_outage(raised.value)
    assert not is_outage(sqlite3.OperationalError())  # a tool's own database


@postgresql_only
def test_only_workers_have_timeouts_and_the_operators_own_win(db):
    def timeouts(*, has_timeouts, **options):
        other = connections.create_connection("default")
        other.settings_dict = {**other.settings_dict, "OPTIONS": options}
        other.has_timeouts = has_timeouts
        with other.temporary_connection() as cursor:
            show = "SELECT current_setting('lock_timeout'), current_setting('statement_timeout')"
            return cursor.execute(show).fetchone()

    assert timeouts(has_timeouts=False) == ("0", "0")
    assert timeouts(has_timeouts=True) == ("20s", "1min")
    assert timeouts(has_timeouts=True, options="-c statement_timeout=0") == ("20s", "0")


@pytest.mark.parametrize(("hosts", "wanted"), [("a", None), ("a,b", "read-write")])
def test_a_silent_server_is_given_up_and_the_primary_chosen(monkeypatch, tmp_path, hosts, wanted):
    monkeypatch.setenv("DATABASE_URL", f"postgresql://user:hush@/skills?host={hosts}")
    options = storage.database(tmp_path)["OPTIONS"]
    assert (options["tcp_user_timeout"], options.get("target_session_attrs")) == (10_000, wanted)

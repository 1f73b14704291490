import sys
import threading
from decimal import Decimal

import pytest
from django.db import connections

from skills.tools import ToolError
from skills.tools.functions import THREADS_PER_FUNCTION
from tests.skills.tools.calls import (
    LIMIT,
    ORGANIZATION_ID,
    TIMED_OUT,
    TOO_LARGE,
    call,
    tool_threads_end,
)


@pytest.fixture
def run(settings, monkeypatch):
    def run(function, arguments=None, *, name="registered", **options):
        monkeypatch.setitem(globals(), name, function)
        settings.SKILLENGINE_PYTHON_TOOLS = {name: f"{__name__}.{name}"}
        return call(arguments=arguments, function=name, **options)

    return run


def test_the_return_value_is_cleaned(run):
    result = run(lambda arguments: {"got": (arguments["id"], "a\x00b")}, {"id": 7})
    assert (result.error, result.status, result.body) == (None, None, {"got": [7, "ab"]})


def test_an_integer_beyond_64_bits_is_kept_as_a_string(run):
    result = run(lambda arguments: {"ids": [7, 2**64, 10**5000]})
    assert result.body == {"ids": [7, "18446744073709551616", "1" + "0" * 5000]}


def test_keywords_are_passed_when_declared(run):
    assert run(lambda arguments, call_id: call_id).body == "call-1"
    assert run(lambda _, *, organization_id: organization_id == ORGANIZATION_ID).body is True


def test_an_async_function_is_awaited(run):
    async def look_up(arguments, call_id):
        return [arguments, call_id]

    assert run(look_up, {"id": 7}).body == [{"id": 7}, "call-1"]


def test_a_function_cannot_change_the_callers_arguments(run):
    arguments = {"items": [1]}
    assert run(lambda given: given["items"].pop(), arguments).body == 1
    assert arguments == {"items": [1]}


def test_a_tool_error_is_a_failure_and_no_crash(run, caplog):
    def refuse(arguments):
        raise ToolError("No such\x00 order.", {"code": "unknown\x00"})

    failure = {"error": "No such order.", "status": None, "body": {"code": "unknown"}}
    assert run(refuse).value == failure
    assert caplog.records == []


@pytest.mark.parametrize("crash", [int, sys.exit])
def test_a_crash_is_logged_with_its_place_but_not_its_text(run, caplog, crash):
    def look_up(arguments):
        crash(arguments["pin"])

    assert run(look_up, {"pin": "private"}).error == "The tool failed unexpectedly."
    assert "in look_up" in caplog.text
    assert "private" not in caplog.text


@pytest.mark.parametrize(
    ("value", "reason"),
    [(Decimal(1), "Decimal is not a JSON"), (float("nan"), "finite"), ("x" * LIMIT, TOO_LARGE)],
    ids=["type", "number", "size"],
)
def test_a_result_that_cannot_be_stored_is_a_failure(run, value, reason):
    result = run(lambda arguments: value)
    assert reason in result.error
    assert result.body is None


def test_a_function_that_is_gone(settings):
    settings.SKILLENGINE_PYTHON_TOOLS = {"moved": f"{__name__}.missing"}
    assert call(function="moved").error == "The tool failed unexpectedly."
    assert "not registered" in call(function="json.dumps").error


def test_a_hanging_function_takes_only_its_own_threads(run):
    release = threading.Event()

    def hang(arguments):
        return release.wait(30)

    try:
        errors = {run(hang, seconds=0.05).error for _ in range(THREADS_PER_FUNCTION)}
        assert errors == {TIMED_OUT}
        assert "still running" in run(hang).error
        assert run(lambda arguments: 1, name="another").ok
    finally:
        release.set()
    assert tool_threads_end()
    assert run(hang).body is True


@pytest.mark.django_db
def test_its_database_connection_is_closed(run):
    used = []

    def query(arguments):
        used.append(connections["default"])
        with used[0].cursor() as cursor:
            cursor.execute("SELECT 1")
            return cursor.fetchone()

    assert run(query).body == [1]
    assert used[0].connection is None

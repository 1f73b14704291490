from unittest.mock import Mock

import pytest
from django.db import connection

from tests.api_client import Api
from tests.factories import SpecialistFactory
from tests.skills.api.samples import flow, guidance, invalid_paths


@pytest.fixture
def turns(api, organization):
    """What the host was answered, by the text that it sent."""
    api.publish("orders", flow())
    api.publish("refunds", guidance("refund"))
    api.publish("shipping", guidance("ship", priority=1))
    sales = Api(SpecialistFactory(organization=organization, slug="sales"))
    sales.publish("quotes", flow())
    return {
        "my order": api.say("my order", "one", message_id="m1"),
        "A7": api.say("A7", "one"),
        "refund or ship": api.say("refund or ship", "two"),
        "hello": api.say("hello", "two"),
        "an order": sales.say("an order", " three "),
    }


def listed(api, what, **query):
    return api.ok("get", f"../../{what}/", query)["results"]


def test_turns_are_listed_newest_first_as_they_were_answered(api, turns):
    rows = listed(api, "turns")
    assert [row["text"] for row in rows] == list(reversed(turns))
    for row in rows:
        answer = turns[row["text"]]
        for key in (
            *("id", "thread", "action", "language", "reply", "messages", "transfer"),
            *("matches", "source_refs", "abstain", "degraded"),
        ):
            assert row[key] == answer[key]
        assert row["execution_id"] == (answer["execution"] or {}).get("id")
    first = rows[-1]
    assert (first["specialist"], first["message_id"], first["skill"]) == ("support", "m1", "orders")
    assert "matched" in [event["type"] for event in first["trace"]]


def test_turn_filters(api, turns):
    def texts(**query):
        return [row["text"] for row in listed(api, "turns", **query)]

    assert texts(specialist="sales") == texts(thread=" three ") == ["an order"]
    assert texts(action="end") == ["A7"]
    assert texts(abstain="true") == ["hello"]
    assert texts(abstain="false", thread="two") == ["refund or ship"]
    assert texts(skill="orders") == ["A7", "my order"]
    assert texts(skill="refunds") == texts(skill="shipping") == ["refund or ship"]
    assert texts(skill="unknown") == []
    assert invalid_paths(api.request("get", "../../turns/?abstain=maybe")) == ["abstain"]


def test_executions_are_as_in_a_turn_with_null_for_what_is_not_yet(api, turns):
    waiting, finished = listed(api, "executions")
    assert waiting.items() >= turns["an order"]["execution"].items()
    assert finished.items() >= turns["A7"]["execution"].items()
    assert [waiting[key] for key in ("end_reason", "failed_reason", "completed_at")] == [None] * 3
    assert (finished["specialist"], finished["thread"]) == ("support", "one")


def test_execution_filters(api, turns):
    def skills(**query):
        return [row["skill"] for row in listed(api, "executions", **query)]

    newest = listed(api, "executions")[0]
    assert skills(specialist="support") == skills(thread="one") == ["orders"]
    assert skills(status="completed") == skills(started_before=newest["started_at"]) == ["orders"]
    assert skills(skill="quotes") == skills(skill_id=newest["skill_id"]) == ["quotes"]
    assert skills(started_after=newest["started_at"]) == ["quotes"]
    assert skills(started_after="2001-01-01") == ["quotes", "orders"]


def test_a_run_shows_its_own_versions_steps_even_when_archived(api, turns):
    api.publish("orders", guidance())
    api.ok("delete", "skills/orders/")
    run = api.ok("get", f"../../executions/{turns['A7']['execution']['id']}/")
    assert [step["id"] for step in run["steps"]] == ["ask", "last"]
    assert [turn["text"] for turn in run["turns"]] == ["my order", "A7"]


@pytest.mark.parametrize("what", ["turns", "executions"])
def test_history_pages_and_costs_no_query_per_row(api, turns, what):
    run = Mock(side_effect=lambda execute, *statement: execute(*statement))
    with connection.execute_wrapper(run):  # Django's query log leaves out plain SQL
        rows = listed(api, what)
    assert run.call_count == 3  # the key, the sizes of the rows, and the page

    page = api.ok("get", f"../../{what}/?page_size=1")
    paged = page["results"]
    while page["next"]:
        page = api.ok("get", f"../../{what}/?" + page["next"].partition("?")[2])
        paged += page["results"]
    assert paged == rows

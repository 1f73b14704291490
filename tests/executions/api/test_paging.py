"""Short pages lose nothing and repeat nothing."""

import pytest
from django.test import Client

from executions.api import paging
from executions.models import Turn
from skills.actions.keys import create_key
from tests.api_client import Api
from tests.definitions import guidance
from tests.factories import SpecialistFactory

TEXTS = ["refund 1", "x", "x", "x", "x", "x", "x", "x", "refund 2", "refund 3", "x", "refund 4"]
FOUND = ["refund 4", "refund 3", "refund 2", "refund 1"]


@pytest.fixture
def history(api):
    api.publish("refunds", guidance("refund"))
    for number, text in enumerate(TEXTS):
        api.say(text, f"t{number}")


def follow(api, page, link):
    pages = [page]
    while url := pages[-1][link]:
        pages.append(api.ok("get", f"../../turns/?{url.partition('?')[2]}"))
        assert len(pages) < 30
    return pages


def texts(pages):
    return [row["text"] for page in pages for row in page["results"]]


def test_a_rare_filter_is_searched_a_stretch_at_a_time(api, history, monkeypatch):
    for scanned, size in [(1, 50), (2, 1), (5, 2)]:
        monkeypatch.setattr(paging, "SCAN_ROWS", scanned)
        first = api.ok("get", "../../turns/", {"skill": "refunds", "page_size": size})
        pages = follow(api, first, "next")
        assert len(pages) > 1 and texts(pages) == FOUND
        for place, page in enumerate(pages):
            assert texts(follow(api, page, "previous")[::-1]) == texts(pages[: place + 1])


def test_turns_of_one_moment_are_not_skipped(api, history, monkeypatch):
    monkeypatch.setattr(paging, "SCAN_ROWS", 2)
    turns = Turn.across_organizations
    turns.update(created_at=turns.earliest("created_at").created_at)
    first = api.ok("get", "../../turns/", {"skill": "refunds", "page_size": 3})
    assert sorted(texts(follow(api, first, "next"))) == sorted(FOUND)


def test_large_turns_make_short_pages(api, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_BYTES", 50_000)
    for text, size in enumerate([60_000, 20_000, 20_000, 20_000]):
        api.say(f"n{text}", context={"note": "x" * size})
    pages = follow(api, api.ok("get", "../../turns/"), "next")
    assert [texts([page]) for page in pages] == [["n3", "n2"], ["n1"], ["n0"]]


def test_a_key_of_one_specialist_sees_no_other_by_any_filter(api, owner, specialist):
    other = SpecialistFactory(organization=specialist.organization, slug="sales")
    api.say("ours"), Api(other).say("theirs")
    _, key = create_key(owner.actor, "admin", "limited", specialist=specialist)
    client = Client(headers={"Authorization": f"Bearer {key}"})
    for query, found in [("", 1), ("thread=t", 1), ("thread=t&specialist=sales", 0)]:
        page = client.get(f"/api/v1/orgs/acme/turns/?{query}").json()
        assert texts([page]) == ["ours"] * found

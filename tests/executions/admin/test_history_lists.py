import csv
import io
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from executions.admin import listing, pagination
from executions.models import Execution, Turn
from skills.services.text.masking import MASK
from tests.admin_client import logged_in
from tests.api_client import Api
from tests.definitions import ask, flow
from tests.executions.admin.history import CONVERSATIONS, RUNS, history, transcript_url  # noqa: F401
from tests.factories import SpecialistFactory

pytestmark = pytest.mark.usefixtures("history")
EVERY = ["lost", "guided", "human", "open", "done"]


def pages(client, url, **filters):
    while True:
        found = client.get(url, filters).context["found"]
        yield [row.thread.name for row in found.rows]
        if found.next is None:
            return
        filters["after"] = str(found.next)


def listed(client, url, **filters):
    return [name for page in pages(client, url, **filters) for name in page]


def exported(client, url, **filters):
    response = client.get(url, {"export": "csv", **filters})
    assert response["Content-Disposition"].startswith("attachment")
    text = b"".join(response.streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_filters_and_search(teammate):
    member = logged_in(teammate)
    for filters, conversations, runs in [
        ({}, EVERY, ["human", "open", "done"]),
        ({"skill": "order"}, ["human", "open", "done"], ["human", "open", "done"]),
        ({"skill": "shipping"}, ["guided"], []),
        ({"status": "in_progress"}, ["open"], ["open"]),
        ({"reason": "escalated", "skill": "order"}, ["human"], ["human"]),
        ({"status": "completed", "skill": "refunds"}, [], []),
        ({"q": "uma"}, ["human"], ["human"]),
        ({"q": "OPE"}, ["open"], ["open"]),
        ({"q": "اين  الطلب"}, ["done"], ["done"]),
        ({"q": "退款"}, ["guided"], []),
        ({"q": "human order"}, ["human"], ["human"]),
        ({"q": '"human order"'}, [], []),
        ({"q": "“a human” my"}, ["human"], ["human"]),
        ({"q": "number? ok"}, ["done"], ["done"]),
        ({"q": "helpful"}, [], []),
        ({"q": "abstain"}, [], []),
        ({"q": '"'}, [], []),
        ({"q": "CAFE"}, ["lost"], []),
        ({"q": "%"}, ["open"], ["open"]),
        ({"q": "_"}, ["lost"], []),
        ({"q": "(x"}, ["lost"], []),
        ({"q": r".*[^\]-&&"}, [], []),
        ({"q": "my order", "status": "completed"}, ["done"], ["done"]),
    ]:
        assert listed(member, CONVERSATIONS, **filters) == conversations, filters
        assert listed(member, RUNS, **filters) == runs, filters


def test_what_happened_may_be_in_another_message_than_the_text(operator):
    assert listed(operator, CONVERSATIONS, happened="no_match") == ["lost"]
    assert listed(operator, CONVERSATIONS, happened="handed_over", q="my order") == ["human"]


def test_a_whole_name_leads_straight_to_its_conversation(operator):
    page = operator.get(CONVERSATIONS, {"q": "lost", "until": "2001-01-01"})
    assert transcript_url("lost") in page.text


def test_specialists_and_organizations_are_kept_apart(operator, organization, outsider):
    Api(SpecialistFactory(organization=organization, slug="sales")).say("hi", "ours")
    Api(SpecialistFactory(organization=outsider.organization, slug="sales")).say("hi", "theirs")
    assert listed(operator, CONVERSATIONS) == ["ours", *EVERY]
    assert listed(operator, CONVERSATIONS, specialist="sales") == ["ours"]
    assert listed(operator, CONVERSATIONS, specialist="support") == EVERY
    assert listed(operator, RUNS, specialist="sales") == []
    assert transcript_url("theirs") not in operator.get(CONVERSATIONS, {"q": "theirs"}).text
    assert operator.get(transcript_url("theirs")).status_code == 404


def test_days_are_the_browsers(operator):
    late = datetime(2024, 3, 1, 22, tzinfo=UTC)
    Turn.across_organizations.filter(thread__name="done", number=0).update(created_at=late)
    Execution.across_organizations.filter(thread__name="done").update(started_at=late)
    operator.cookies["time_zone"] = "Asia/Riyadh"
    day = {"since": "2024-03-02", "until": "2024-03-02"}
    for url in (CONVERSATIONS, RUNS):
        assert listed(operator, url, **day) == ["done"]
        assert listed(operator, url, until="2024-03-01") == []
    [row] = exported(operator, CONVERSATIONS, **day)
    assert row["Time (Asia/Riyadh)"] == "2024-03-02 01:00:00"


@pytest.mark.parametrize("at_one_moment", [False, True])
@pytest.mark.parametrize("scanned", [2, 100])
def test_paging_misses_and_repeats_nothing(operator, monkeypatch, at_one_moment, scanned):
    if at_one_moment:
        Turn.across_organizations.update(created_at=datetime(2024, 3, 1, tzinfo=UTC))
    whole, rows = listed(operator, CONVERSATIONS), exported(operator, CONVERSATIONS)
    monkeypatch.setattr(listing, "PAGE_ROWS", 2)
    monkeypatch.setattr(pagination, "BATCH_ROWS", 1)
    monkeypatch.setattr(pagination, "SCAN_ROWS", scanned)
    assert sorted(whole) == sorted(EVERY)
    assert listed(operator, CONVERSATIONS) == whole
    assert max(map(len, pages(operator, CONVERSATIONS))) == 2
    assert listed(operator, CONVERSATIONS, status="completed") == ["done"]
    assert exported(operator, CONVERSATIONS) == rows


def test_a_long_search_says_how_far_it_came(operator, monkeypatch):
    monkeypatch.setattr(pagination, "SCAN_ROWS", 2)
    page = operator.get(CONVERSATIONS, {"q": "الطلب"}).text
    assert "Nothing found so far" in page
    assert "Look further back" in page


@pytest.mark.parametrize("url", [CONVERSATIONS, RUNS])
def test_queries_do_not_grow_with_rows(operator, api, url):
    with CaptureQueriesContext(connection) as few:
        operator.get(url)
    count = len(few)
    for n in range(8):
        api.publish(f"flow{n}", flow(f"word{n}", ask("a")))
        api.say(f"word{n}", f"thread{n}")
    with CaptureQueriesContext(connection) as many:
        assert "thread7" in operator.get(url).text
    assert len(many) == count
    counts = [query["sql"] for query in many if "COUNT(" in query["sql"]]
    assert all('FROM "executions_conversation"' in sql for sql in counts)  # the inbox's badge


@pytest.mark.parametrize("url", [CONVERSATIONS, RUNS])
def test_bad_filters_are_named(operator, url):
    for bad in [
        {"since": "soon"},
        {"since": "0001-01-01"},
        {"until": "9999-12-31"},
        {"since": "2024-02-02", "until": "2024-02-01"},
        {"specialist": "gone"},
        {"status": "x"},
        {"q": "x" * 256},
    ]:
        assert 'class="error"' in operator.get(url, bad).text
        assert operator.get(url, {**bad, "export": "csv"}).status_code == 400
    for cursor in ("x", "1_2", f"{'9' * 30}_{'0' * 32}"):
        assert operator.get(url, {"after": cursor}).status_code == 400
    assert operator.get(url, {"q": "أ" * 255}).status_code == 200


def test_exports_follow_the_filters(operator):
    rows = exported(operator, CONVERSATIONS, q="الطلب")
    said = [(row["Conversation"], row["Customer"], row["Reply"], row["Skill"]) for row in rows]
    assert said == [("done", "my order", "number?", "order"), ("done", "أين الطَّلب", "Ok", "order")]
    [run] = exported(operator, RUNS, status="completed")
    assert (run["Run"], run["Why it ended"]) == (rows[0]["Run"], "Reached its end")
    assert run["Collected data"] == "number: أين الطَّلب"


def test_exports_hold_no_secret_and_no_formula(operator, api):
    api.publish("pin", flow("pin", ask("code", "more", sensitive=True), ask("more")))
    for text in (" =pin()", "739158"):
        api.say(text, "=name")
    turns, [run] = (exported(operator, url, q="=name") for url in (CONVERSATIONS, RUNS))
    assert [turn["Customer"] for turn in turns] == ["' =pin()", MASK]
    assert (run["Conversation"], run["Collected data"]) == ("'=name", f"code: {MASK}")
    assert "739158" not in str([turns, run])

import html
import re
from io import StringIO

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from executions.models import Thread, Turn
from skills.actions.publishing import guard
from skills.models import AuditEntry, SavedTest
from skills.services import limits
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import ask, end, flow, guidance
from tests.executions.runtime.order_flow import ORDER_FLOW
from tests.mock_tool import MockTool

REFUND = {"name": "Refund", "turns": [{"text": "a refund", "expect": {"skill": "refunds"}}]}
THIEF = flow("refund", end("done", "Mine"), priority=-1)
PIN_FLOW = flow("unlock", ask("who", "pin"), ask("pin", "done", sensitive=True), end("done", "Ok"))


@pytest.fixture
def tool(api, settings):
    with MockTool({"status": "shipped"}) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        api.add_tool("lookup", url=mock.url)
        api.publish("orders", ORDER_FLOW)
        yield mock


@pytest.fixture
def refund(api):
    api.publish("refunds", guidance("refund"))
    return api.ok("post", "tests/", REFUND)


def run(api, **body):
    return api.ok("post", "tests/run/", body)


def failures(api, *turns):
    test = api.ok("post", "tests/", {"name": "One", "turns": list(turns)})
    [result] = run(api)["results"]
    api.ok("delete", f"tests/{test['id']}/")
    return [failure["message"] for failure in result["failures"]]


def audited(action):
    return list(AuditEntry.across_organizations.filter(action=action))


def upload(api, data, query="", name="skills.json"):
    client = Client(headers={"Authorization": f"Bearer {api.key}"})
    return client.post(f"{api.url}import/{query}", {"file": ContentFile(data, name)})


def test_a_run_uses_given_results_and_leaves_no_trace(api, tool):
    first = {"text": "order", "expect": {"action": "ask", "current_step_id": "number"}}
    expect = {"reply_contains": "is lost", "collected_data": {"number": "7"}}
    second = {"text": "7", "tool_results": {"lookup": {"status": "lost"}}, "expect": expect}
    assert failures(api, first, second) == []
    assert "a call to “lookup”" in failures(api, first, {"text": "7"})[0]
    failing = {"text": "7", "tool_calls": [{"tool": "lookup", "error": "Down."}]}
    assert failures(api, first, {**failing, "expect": {"action": "transfer"}}) == []
    assert not tool.requests
    assert not Turn.across_organizations.exists()


def test_null_means_no_skill_and_absent_means_any(api):
    api.publish("refunds", guidance("refund"))
    assert failures(api, {"text": "refund", "expect": {}}) == []
    assert failures(api, {"text": "refund", "expect": {"skill": None}}) == [
        "Turn 1: expected no skill, but got the skill “refunds”."
    ]


def test_a_moment_holds_for_later_turns(api):
    api.publish("day", flow("day", ask("name", "done"), end("done", "It is {{today}}.")))
    later = {"text": "Ann", "expect": {"reply_contains": "2020-02-03"}}
    assert failures(api, {"text": "day", "at": "2020-02-03T12:00:00Z"}, later) == []


def test_limits_and_names(api, refund, monkeypatch):
    too_long = {"name": "Long", "turns": [{"text": "a"}] * 51}
    assert "limit of 50" in api.request("post", "tests/", too_long).text
    assert "already a test" in api.request("post", "tests/", REFUND).text
    monkeypatch.setattr(limits, "TESTS_PER_SPECIALIST", 1)
    assert "at most 1 saved" in api.request("post", "tests/", {**REFUND, "name": "B"}).text


def test_every_publish_is_guarded_and_a_rollback_is_not(api, refund):
    other = {"definition": guidance("money")}
    thief = {"slug": "thief", "definition": THIEF}
    api.ok("put", "skills/refunds/", other)
    assert (run(api)["failed"], run(api, drafts=["refunds"])["failed"]) == (0, 1)
    for method, path, body in [
        ("post", "skills/refunds/publish/", {}),
        ("put", "skills/refunds/", {**other, "publish": True}),
        ("post", "skills/", {**thief, "publish": True}),
    ]:
        response = api.request(method, path, body)
        assert (response.status_code, response.json()["code"]) == (409, "tests_failing")
        assert '"Refund"' in response.json()["detail"]
    assert [skill["revision"] for skill in api.ok("get", "skills/")["results"]] == [2]

    api.ok("post", "skills/refunds/publish/", {"force": True})
    assert [entry.details for entry in audited("test.override")] == [{"tests": '"Refund"'}]
    api.publish("refunds", guidance("cash"))  # the test fails already
    api.ok("post", "skills/refunds/publish/", {"version": 1})
    api.ok("post", "skills/refunds/publish/", {"version": 2})
    assert run(api)["failed"] == 1


def test_a_skill_that_is_off_breaks_nothing(api, refund):
    api.ok("post", "skills/", {"slug": "thief", "definition": THIEF})
    api.ok("put", "skills/thief/toggle/", {"enabled": False})
    assert api.ok("post", "skills/thief/publish/")["published_version"] == 1


def test_a_draft_saved_during_the_check_is_checked_too(api, refund, monkeypatch):
    api.ok("put", "skills/refunds/", {"definition": guidance("refund", "money")})
    real, depths, outside = guard.broken_by, [], len(connection.atomic_blocks)

    def overtaken(*given):
        depths.append(len(connection.atomic_blocks))
        broken = real(*given)
        if len(depths) == 1:
            api.ok("put", "skills/refunds/", {"definition": guidance("money")})
        return broken

    monkeypatch.setattr(guard, "broken_by", overtaken)
    assert api.request("post", "skills/refunds/publish/").status_code == 409
    assert depths == [outside, outside]


def test_without_tests_the_guard_costs_one_query(api):
    with CaptureQueriesContext(connection) as queries:
        api.publish("refunds", guidance("refund"))
    assert sum("savedtest" in query["sql"] for query in queries) == 1


def test_the_command_fails_when_a_test_does(api, refund):
    call_command("run_tests", "acme", "support", stdout=(out := StringIO()))
    assert "1 passed, 0 failed." in out.getvalue()
    api.ok("put", "skills/refunds/", {"definition": guidance("money")})
    with pytest.raises(CommandError):
        call_command("run_tests", "acme", "support", "--drafts", "refunds", stdout=out)
    assert "FAILED Refund" in out.getvalue()


def test_the_dialog_names_the_tests_and_can_publish_anyway(api, refund, owner):
    api.ok("put", "skills/refunds/", {"definition": guidance("money")})
    client, url = logged_in(owner), f"{SUPPORT}skills/refunds/publish/"
    page = client.post(url, {"revision": 2}).text
    assert "<bdi>Refund</bdi>" in page and "Publish anyway" in page
    assert client.post(url, {"revision": 2, "force": "true"}).status_code == 302
    assert "although that broke saved tests" in client.get(f"{ACME}audit/").text


def test_the_dialog_does_not_publish_over_a_rollback_that_it_did_not_show(api, owner):
    for keyword in ("one", "two"):
        api.publish("a", guidance(keyword))
    api.ok("put", "skills/a/", {"definition": guidance("three")})
    client, url = logged_in(owner), f"{SUPPORT}skills/a/publish/"
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', client.get(url).text))
    api.ok("post", "skills/a/publish/", {"version": 1})
    page = client.post(url, form).text
    assert "What is live changed" in page and "will replace version 1" in page
    assert api.ok("get", "skills/a/")["published_version"] == 1


def test_accepting_renaming_and_deleting(api, refund, owner, teammate):
    api.ok("put", "skills/refunds/", {"definition": guidance("money")})
    client, url = logged_in(owner), f"{SUPPORT}tests/{refund['id']}/"
    assert "but got no skill" in client.get(f"{SUPPORT}tests/?drafts=refunds").text
    assert "Accept the new" not in logged_in(teammate).get(f"{url}?drafts=refunds").text
    assert logged_in(teammate).post(f"{url}delete/").status_code == 403
    shown = client.get(f"{url}?drafts=refunds").context["acceptance"].fingerprint
    client.post(f"{url}accept/?drafts=refunds", {"fingerprint": shown})
    assert run(api, drafts=["refunds"])["passed"] == 1
    client.post(url, {"name": "<script>x"})
    for page in (client.get(url).text, client.get(f"{SUPPORT}tests/").text):
        assert "&lt;script&gt;x" in page and "<script>x" not in page
    SavedTest.across_organizations.update(script=[])
    assert "damaged" in client.get(url).text
    client.post(f"{url}delete/")
    assert run(api)["results"] == []


def save_conversation(owner):
    url = f"{ACME}conversations/{Thread.across_organizations.get().id}/save-test/"
    return logged_in(owner).post(url, follow=True).text


def test_a_conversation_becomes_a_test_with_its_tool_results(api, tool, owner):
    api.say("hello")
    api.ok("post", "start/", {"thread": "t", "skill": "orders", "data": {"plan": "gold"}})
    api.say("7")
    assert "Saved as the test" in save_conversation(owner)
    [test] = api.ok("get", "tests/")["results"]
    assert test["turns"][2]["tool_results"] == {"lookup": {"status": "shipped"}}
    assert run(api)["passed"] == 1


def test_a_conversation_with_a_call_and_a_digression_becomes_a_test(api, owner):
    identify = {"id": "who", "type": "call_flow", "skill": "identify", "next_step_id": "done"}
    api.publish("identify", flow("identify", ask("email", validation={"type": "email"})))
    api.publish("ticket", flow("ticket", identify, end("done", "Quote {{thread}}.")))
    api.publish("order", flow("order", ask("count", validation={"type": "number"})))
    for text in ("order", "one moment", "ticket", "a@example.com", "yes", "2"):
        api.say(text, time_zone="Asia/Dubai")
    assert "Saved as the test" in save_conversation(owner)
    [test] = api.ok("get", "tests/")["results"]
    _, waiting, _, ending, _, _ = test["turns"]
    assert (waiting["expect"]["move"], waiting["time_zone"]) == ("wait", "Asia/Dubai")
    assert (ending["expect"]["offer"], ending["thread"]) == ("resume", "t")
    assert run(api)["passed"] == 1


def test_a_conversations_test_ends_before_a_sensitive_answer(api, owner):
    api.publish("pins", PIN_FLOW)
    for text in ("unlock", "Ann", "4711", "thanks"):
        api.say(text)
    assert "ends before a sensitive answer" in save_conversation(owner)
    assert len(SavedTest.across_organizations.get().script["turns"]) == 2
    assert run(api)["passed"] == 1


def test_a_test_chats_test_ends_before_a_sensitive_answer(api, owner):
    api.ok("post", "skills/", {"slug": "pins", "definition": PIN_FLOW})
    client, url, token = logged_in(owner), f"{SUPPORT}skills/pins/chat/", ""
    for form in ({"do": "start"}, {"text": "Ann"}, {"text": "secret-word"}):
        page = client.post(url, {**form, "token": token}).text
        token = html.unescape(re.search(r'data-token="([^"]+)"', page)[1])
    assert "ends before a sensitive" in client.post(f"{url}save/", {"token": token}).text
    assert "secret-word" not in api.request("get", "tests/").text
    assert (run(api)["passed"], run(api, drafts=["pins"])["passed"]) == (0, 1)


@pytest.mark.parametrize(
    "format_, name", [("json", "a.json"), ("yaml", "a.yaml"), ("folder", "a.zip")]
)
def test_tests_travel_in_an_export(api, format_, name):
    assert "tests" not in api.ok("get", "export/")
    odd = {"no": "007", "yes": True, "n": 1.5, "day": "2026-01-01", "none": None}
    expect = {"skill": None, "reply_contains": ["12", "no"], "collected_data": odd}
    turns = [
        {"text": "7", "choice": "1", "at": "2026-03-01T09:30:00Z", "expect": expect},
        {"text": "", "choice": 1, "tool_results": {"a": odd}, "expect": {"reply_contains": "5"}},
    ]
    test = api.ok("post", "tests/", {"name": "12", "turns": turns})
    data = api.request("get", "export/", {"format": format_}).content
    api.ok("delete", f"tests/{test['id']}/")
    for _ in range(2):
        assert upload(api, data, name=name).status_code == 200
    assert [(t["name"], t["turns"]) for t in api.ok("get", "tests/")["results"]] == [("12", turns)]
    assert (len(audited("test.create")), audited("test.update")) == (2, [])


def test_an_import_is_guarded_by_the_tests_as_it_leaves_them(api, refund):
    bundle = api.request("get", "export/").text
    switched_off = bundle.replace('"enabled": true', '"enabled": false').encode()
    reworded = bundle.replace('"refund"', '"money"')
    assert upload(api, switched_off, "?publish=true").status_code == 409
    assert upload(api, reworded.encode(), "?publish=true&dry_run=true").status_code == 409
    assert upload(api, reworded.encode(), "?publish=true").status_code == 409
    assert upload(api, bundle.encode()).status_code == 200  # the files hold the test from here on
    both = reworded.replace("a refund", "my money").encode()
    assert upload(api, both, "?publish=true").status_code == 200
    assert run(api)["passed"] == 1
    assert upload(api, switched_off, "?publish=true&force=true").status_code == 200
    assert len(audited("test.override")) == 1


def test_the_import_page_offers_to_publish_anyway(api, refund, owner):
    bundle = api.request("get", "export/").text.replace('"refund"', '"money"').encode()

    def preview(**form):
        form |= {"file": ContentFile(bundle, "skills.json"), "publish": "on"}
        return logged_in(owner).post(f"{SUPPORT}exchange/", form).text

    page = preview()
    assert "would break 1 saved test" in page and "Publish anyway" in page
    assert "Import and publish 1 skill" in preview(force="on")

"""A database or a bundle that a release made is whole in this one."""

import json
from contextlib import contextmanager

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from standardwebhooks import Webhook

from tests.contracts.frozen import (
    SPECIALIST,
    TOOL_HEADERS,
    Caller,
    as_far_as,
    audit_log,
    each_release,
    empty_installation,
)
from tests.mock_tool import MockTool


@pytest.fixture
def facts(release, vendor):
    return json.loads((release / f"{vendor}.json").read_bytes())


@pytest.fixture
def installation(release, vendor, tmp_path):
    with empty_installation(vendor, tmp_path) as installation:
        installation.execute((release / f"{vendor}.sql").read_text(encoding="utf-8"))
        yield installation


@contextmanager
def upgraded(installation, facts, **variables):
    """Starting the server is the whole upgrade."""
    with installation.serve(**variables) as server, Caller(server, facts["key"]) as caller:
        yield server, caller


@each_release
def test_an_upgraded_database_is_whole(installation, facts):
    with (
        MockTool() as tool,
        upgraded(installation, facts, SKILLENGINE_TOOL_ALLOW=tool.address) as (server, caller),
    ):
        # The untouched default rule follows the default.
        [rule] = facts["reads"]["specialists/"]["results"][0]["escalation_rules"]
        rule |= {"keywords": [], "moves": ["human"]}
        for path, old in facts["reads"].items():
            assert as_far_as(old, caller.ok("GET", path)) == old, path
        assert audit_log(server) == facts["audit"] != []
        result = mend_the_saved_test(lambda how, at, *body: caller.ok(how, SPECIALIST + at, *body))
        assert result["fails_since_upgrade"]
        assert_examples_match(caller, facts)
        assert_a_repeat_is_known(caller, **facts["repeat"])
        # Its old port is long closed. Through the API, its stored headers would not follow.
        installation.execute(f"UPDATE skills_tool SET url = '{tool.url}'")
        caller.ok("PATCH", "tools/unlock/", {"timeout_seconds": 7})  # so that workers reload it
        assert_the_waiting_run_goes_on(caller, tool, facts)


@each_release
def test_a_fit_of_an_older_method_is_made_again(installation, facts):
    installation.execute("UPDATE skills_storedfit SET digest = substr(digest, 2), data = ''")
    with upgraded(installation, facts) as (_, caller):
        assert_examples_match(caller, facts)


@each_release
def test_a_specialist_that_chose_nothing_keeps_the_defaults_of_its_release(installation, facts):
    installation.execute("""UPDATE skills_specialist SET stored_settings = '{"persona": "Kind"}'""")
    with upgraded(installation, facts) as (_, caller):
        old, new = caller.ok("GET", SPECIALIST), caller.ok("POST", "specialists/", {"slug": "new"})
    settings = ("persona", "prompt_assembler_enabled", "region", "time_zone")
    assert [old[name] for name in settings] == ["Kind", False, "US", "UTC"]
    assert [new[name] for name in settings] == ["", True, None, None]


@each_release
def test_a_turn_that_left_a_run_stays_among_its_turns(installation, facts):
    installation.execute(
        "UPDATE executions_turn SET left_execution_id = execution_id, execution_id = NULL"
        " WHERE message_id = 'm-2'"
    )
    with upgraded(installation, facts) as (_, caller):
        [run] = caller.ok("GET", "executions/?status=in_progress")["results"]
        turns = caller.ok("GET", f"executions/{run['id']}/")["turns"]
    assert "m-2" in [turn["message_id"] for turn in turns]


@each_release
def test_a_get_tool_becomes_read_only(installation, facts):
    installation.execute("UPDATE skills_tool SET method = 'GET'")
    with upgraded(installation, facts) as (_, caller):
        tool = caller.ok("GET", "tools/unlock/")
    assert (tool["read_only"], tool["idempotent"]) == (True, False)


@each_release
def test_what_was_typed_at_failed_logins_is_forgotten(installation, facts):
    installation.execute(
        "INSERT INTO axes_accessattempt (username, user_agent, http_accept, path_info, get_data,"
        " post_data, failures_since_start, attempt_time)"
        " VALUES ('hunter2', '', '', '', '', '', 1, CURRENT_TIMESTAMP)"
    )
    with upgraded(installation, facts):
        assert installation.query("SELECT username FROM axes_accessattempt") == []


def mend_the_saved_test(ok):
    """It lacks the `context.plan` that its tool needs, and so fails. Gives that result."""
    [broken] = ok("post", "tests/run/")["results"]
    assert not broken["passed"]
    test = ok("get", path := f"tests/{broken['id']}/")
    test["turns"][0]["context"] = {"plan": "pro"}
    ok("put", path, {"name": test["name"], "turns": test["turns"]})
    assert [each["passed"] for each in ok("post", "tests/run/")["results"]] == [True]
    return broken


def assert_examples_match(caller, facts):
    for text, skill in facts["by_meaning"].items():
        answer = caller.ok("POST", f"{SPECIALIST}evaluate/", {"text": text})
        assert [(each["skill"], each["hits"]) for each in answer["matches"]] == [(skill, [])]
        assert not answer["degraded"]


def assert_a_repeat_is_known(caller, request, answer):
    again = caller.post(f"{SPECIALIST}messages/", json=request)
    assert again.headers["Idempotent-Replay"] == "true"
    assert as_far_as(answer, again.json()) == answer
    reused = caller.post(f"{SPECIALIST}messages/", json=request | {"text": "something else"})
    assert reused.json()["code"] == "message_id_reused"


def assert_the_waiting_run_goes_on(caller, tool, facts):
    answer = caller.say(**facts["next"]["request"])
    assert answer["execution"]["id"] == facts["repeat"]["answer"]["execution"]["id"]
    assert (answer["action"], answer["reply"]) == ("end", facts["next"]["reply"])
    [call] = tool.requests
    signed = Webhook(facts["signing_secret"]).verify(call.body, dict(call.headers))
    assert signed == facts["next"]["arguments"]
    assert {name: call.headers[name] for name in TOOL_HEADERS} == TOOL_HEADERS
    assert f'"{facts["sensitive"]}"' not in caller.get("turns/").text + json.dumps(answer)


@each_release
def test_a_bundle_imports_as_the_same_skills(release, api):
    bundle = (release / "bundle.json").read_bytes()
    api.add_tool("unlock", function="example_shop.order_lookup")
    response = Client(headers={"Authorization": f"Bearer {api.key}"}).post(
        f"{api.url}import/?publish=true", {"file": ContentFile(bundle, "bundle.json")}
    )
    old = json.loads(bundle)
    assert sorted(response.json()["created"]) == sorted(each["slug"] for each in old["skills"])
    assert as_far_as(old, api.ok("get", "export/")) == old
    mend_the_saved_test(api.ok)
